"""From a recording to its twin: choosing the columns, fitting, and telling the result."""
