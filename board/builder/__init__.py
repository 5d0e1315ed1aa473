"""Builds Vitrine's Debian packages and card images, without root and without emulation."""
