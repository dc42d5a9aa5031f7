//go:build race

package random

const defaultSeeds = 20
