"""Files of responses -> a static site. Of the test split it gets only what `disclosure` allows."""
