package world

import (
	"slices"
	"strconv"
	"time"

	"github.com/nodetend/nodetend/internal/sim/engine"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// company is what the sites of a run share. A scenario without sites has one, whose name is "".
type company struct {
	engine *engine.Engine
	start  time.Time
	layout *scenario.Layout
	sites  []*World // in the scenario's order
	hub    *Hub

	waiting map[scenario.When][]scenario.Placed
	moments []report.Moment
}

// siteHome gives the first site the account of a scenario without sites, and each of the others the next number.
func siteHome(position int) wire.Home {
	first, _ := strconv.ParseInt(wire.Account, 10, 64) // it is all digits
	return wire.Home{Account: strconv.FormatInt(first+int64(position), 10), Region: wire.Region}
}

// Sites returns every site's world, in the scenario's order. Without sites that is w alone.
func (w *World) Sites() []*World { return slices.Clone(w.company.sites) }

// Site returns the world of the site of that name, or nil.
func (w *World) Site(name string) *World { return w.company.site(name) }

// SiteName returns the name of this world's site, or "" in a scenario without sites.
func (w *World) SiteName() string { return w.scenario.SiteName() }

// Scenario returns this site's part of the scenario, in which names are local.
func (w *World) Scenario() *scenario.Scenario { return w.scenario }

func (w *World) qualify(name string) string { return scenario.Qualify(w.SiteName(), name) }

func (c *company) site(name string) *World {
	if at := slices.IndexFunc(c.sites, func(w *World) bool { return w.SiteName() == name }); at >= 0 {
		return c.sites[at]
	}
	return nil
}

// desired is the size of all groups together.
func (c *company) desired() int {
	sum := 0
	for _, w := range c.sites {
		sum += w.fleet.desired
	}
	return sum
}
