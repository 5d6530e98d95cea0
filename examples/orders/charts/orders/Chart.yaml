apiVersion: v2
name: orders
description: The orders service, with its migration and its tests.
version: 1.0.0
