"""The release folder: its rows, files and card, and the replay of its certificates."""
