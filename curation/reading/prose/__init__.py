"""Tokens -> facts, requests and linking words, with the account of each clause."""
