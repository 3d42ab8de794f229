"""The background process: Heat's API and engine, and what they need to run alone."""
