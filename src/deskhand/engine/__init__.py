"""Observes and acts: ids, readiness, routes, settling and checked effects."""
