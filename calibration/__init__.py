"""What is learned about one table or deck, and advice on setting up."""
