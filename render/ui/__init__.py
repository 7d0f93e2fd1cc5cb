"""What is drawn around a scene: panels, widgets, charts and captions."""
