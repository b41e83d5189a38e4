"""Publishing a built release on the Hugging Face Hub, and keeping the record of it."""
