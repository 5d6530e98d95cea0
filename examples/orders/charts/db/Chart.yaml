apiVersion: v2
name: db
description: A PostgreSQL for tests. Its data goes with its pod.
version: 1.0.0
