"""Refusal categories that an operator defines by examples, fitted when a policy loads."""
