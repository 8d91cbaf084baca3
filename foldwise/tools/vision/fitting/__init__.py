"""The second stage: models of nets, views and lattices, laid onto a page's figures."""
