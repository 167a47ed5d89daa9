"""What each port shows at any call of a trace. The stepper and the report both draw from it."""
