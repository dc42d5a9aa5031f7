// Package upgrade tests that today's code finishes the work that release d9e1471 began.
// It has only tests. testdata/README.md describes the recordings that they resume from.
package upgrade
