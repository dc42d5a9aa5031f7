//go:build conformance

package kubernetes_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

type randomNode struct {
	name         string
	free         int // millicores
	ssd, tainted bool
	// portTaken is of the one host port that workloads ask for.
	portTaken bool
}

type randomWorkload struct {
	cpu           int
	rule          string // a trait that keeps its pods apart, if any
	ssd, tolerant bool
	on            []string
}

// generator describes a cluster that a scheduler could have come to. Nothing that is judged relies on its idea of what fits.
type generator struct {
	*rand.Rand
	nodes []*randomNode
	text  strings.Builder
}

func pick[T any](g *generator, among ...T) T { return among[g.IntN(len(among))] }

func when(has bool, trait string) string {
	if has {
		return " " + trait
	}
	return ""
}

// randomCut describes a cluster of 3 to 6 nodes, and a size to cut it to.
func randomCut(seed int) (description string, desired int) {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
	nodes, zones, capacity := 3+g.IntN(4), pick(g, 1, 2, 2, 3, 3), 0
	for i := range nodes {
		n := &randomNode{
			name: fmt.Sprintf("%c%d", 'a'+i%zones, 1+i/zones), free: pick(g, 2000, 4000, 4000, 8000), ssd: g.IntN(3) == 0, tainted: g.IntN(7) == 0,
		}
		g.nodes, capacity = append(g.nodes, n), capacity+n.free
		fmt.Fprintf(&g.text, "Node %s cpu=%dm%s%s\n", n.name, n.free, when(n.ssd, "ssd"), when(n.tainted, "tainted"))
	}
	const mostWorkloads = 10
	toUse := capacity * pick(g, 30, 45, 60, 75) / 100
	for i := 0; i < mostWorkloads && toUse > 0; i++ {
		toUse -= g.addWorkload(fmt.Sprint("w", i))
	}
	return g.text.String(), nodes - pick(g, 1, 1, 2, nodes/2)
}

// addWorkload returns the millicores that it uses.
func (g *generator) addWorkload(name string) int {
	w := &randomWorkload{
		cpu: pick(g, 250, 500, 1000, 1500, 2500), ssd: g.IntN(8) == 0, tolerant: g.IntN(3) == 0,
		rule: pick(g, "", "", "", "", "apart=node", "apart=zone", "spread=node", "spread=zone", "port=443"),
	}
	for range 1 + g.IntN(3) {
		if suitable := slices.DeleteFunc(slices.Clone(g.nodes), w.shuns); len(suitable) > 0 {
			n := pick(g, suitable...)
			n.free, n.portTaken, w.on = n.free-w.cpu, n.portTaken || w.rule == "port=443", append(w.on, n.name)
		}
	}
	if len(w.on) == 0 {
		return 0
	}
	kind, volume := pick(g, "Deployment", "Deployment", "StatefulSet"), pick(g, "", "", "zonal", "zonal", "zonal", "local")
	fmt.Fprintf(&g.text, "%s %s on=%s cpu=%dm%s%s%s%s\n", kind, name, strings.Join(w.on, ","), w.cpu, when(w.rule != "", w.rule),
		when(w.ssd, "ssd"), when(w.tolerant, "tolerant"), when(kind == "StatefulSet" && volume != "", "volume="+volume))
	return w.cpu * len(w.on)
}

// shuns keeps a spread's first pods apart, as anti-affinity would.
func (w *randomWorkload) shuns(n *randomNode) bool {
	sharesZone := slices.ContainsFunc(w.on, func(other string) bool { return zoneOf(other) == zoneOf(n.name) })
	return slices.Contains([]bool{
		n.free < w.cpu,
		w.ssd && !n.ssd,
		n.tainted && !w.tolerant,
		w.rule == "port=443" && n.portTaken,
		strings.HasSuffix(w.rule, "=node") && slices.Contains(w.on, n.name),
		strings.HasSuffix(w.rule, "=zone") && sharesZone,
	}, true)
}
