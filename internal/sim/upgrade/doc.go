// Package upgrade tests that today's code finishes the work that earlier releases began, and repeats none of their notices.
// It has only tests. testdata/README.md describes the recordings that they resume from.
package upgrade
