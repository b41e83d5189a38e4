"""What each letter is: facts -> questions."""
