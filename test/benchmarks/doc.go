// Package benchmarks holds nodetend to its targets, and tests it at sizes that no
// scenario file shows. `make bench` runs the benchmarks, each of which fails if it
// misses its target, but for one known miss that it prints. docs/performance.md has the figures.
package benchmarks
