title: Invented publishers
version: 1.0.0
description: A release of invented sites.
authors: [{name: The Sitewave project}]
date: 2026-12-01
