"""What acts on a pendulum from outside: hands, a moving pivot and blows."""
