package eks

import (
	"cmp"
	"strconv"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// ConfigRequest is the input of UpdateNodegroupConfig.
type ConfigRequest struct {
	Sizes  autoscaling.Edit
	Config *UpdateConfig // replaces the group's, except that a strategy that is left out stays
	Token  string
}

// UpdateConfig is UpdateNodegroupConfig. The sizes are judged together with
// scalingConfig, however stale that is, and nothing is adjusted to fit.
func (g *Nodegroup) UpdateConfig(by wire.Caller, r ConfigRequest) (*Update, error) {
	u, err := g.updateConfig(by, r)
	g.trail("UpdateNodegroupConfig", r.Token, u, err)
	return u, err
}

func (g *Nodegroup) updateConfig(by wire.Caller, r ConfigRequest) (*Update, error) {
	if earlier, err := g.admit(ConfigUpdate, r.Token); earlier != nil || err != nil {
		return earlier, err
	}
	params := r.params()
	if len(params) == 0 {
		return nil, invalidParameter("No changes needed for the nodegroup config provided")
	}
	actor := autoscaling.Actor{Party: autoscaling.EKS, Caller: by}
	if r.Sizes != (autoscaling.Edit{}) {
		merged := r.Sizes.Over(g.scalingConfig)
		if err := checkSizes(merged); err != nil {
			return nil, err
		}
		if g.service.options.WritesStaleDesired {
			actor.Unasked, r.Sizes.Desired = r.Sizes.Desired == nil, &merged.Desired
		}
	}
	if r.Config != nil {
		if err := cmp.Or(r.Config.check(), r.Config.fits(r.Sizes.Over(g.scalingConfig))); err != nil {
			return nil, err
		}
	}

	u := g.record(ConfigUpdate, by, r.Token, params)
	half := g.service.options.ConfigUpdate / 2
	noCut := r.Sizes.Desired != nil && *r.Sizes.Desired >= g.ASG.Sizes().Desired
	u.after(half, func() {
		actor.Overtaken = noCut && *r.Sizes.Desired < g.ASG.Sizes().Desired
		if !g.asgDeletedAt.IsZero() {
			u.end(Failed, g.asgNotFound())
		} else if err := g.applyConfig(actor, r); err != nil {
			u.end(Failed, Issue{Code: "Unknown", Message: err.Error()})
		}
		u.after(g.service.options.ConfigUpdate-half, func() { u.end(Successful) })
	})
	g.setStatus(Updating)
	return u, nil
}

func (g *Nodegroup) applyConfig(by autoscaling.Actor, r ConfigRequest) error {
	if r.Sizes != (autoscaling.Edit{}) {
		if err := g.ASG.Update(by, r.Sizes); err != nil {
			return err
		}
		g.scalingConfig, g.shown = g.ASG.Sizes(), g.seen
	}
	if r.Config != nil {
		// A strategy cannot be unset: https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3625
		to := r.Config.withDefault()
		to.Strategy = cmp.Or(to.Strategy, g.Config.Strategy)
		g.Config = to
	}
	return nil
}

func (r ConfigRequest) params() []Param {
	var params []Param
	number := func(name string, n *int) {
		if n != nil {
			params = append(params, Param{name, strconv.Itoa(*n)})
		}
	}
	number("MinSize", r.Sizes.Min)
	number("MaxSize", r.Sizes.Max)
	number("DesiredSize", r.Sizes.Desired)
	if c := r.Config; c != nil {
		if c.MaxUnavailable != 0 {
			number("MaxUnavailable", &c.MaxUnavailable)
		}
		if c.MaxUnavailablePercentage != 0 {
			number("MaxUnavailablePercentage", &c.MaxUnavailablePercentage)
		}
		if c.Strategy != "" {
			params = append(params, Param{"UpdateStrategy", c.Strategy})
		}
	}
	return params
}

func checkSizes(s autoscaling.Sizes) error {
	switch {
	case s.Min < 0 || s.Desired < 0:
		return invalidParameter("minSize and desiredSize must be greater than or equal to 0")
	case s.Max < 1:
		return invalidParameter("maxSize must be greater than or equal to 1")
	case s.Min > s.Desired:
		return invalidParameter("Minimum capacity %d can't be greater than desired size %d", s.Min, s.Desired)
	case s.Desired > s.Max:
		return invalidParameter("desired capacity %d can't be greater than max size %d", s.Desired, s.Max)
	}
	return nil
}

func (c UpdateConfig) check() error {
	switch n := cmp.Or(c.MaxUnavailable, c.MaxUnavailablePercentage); {
	case c.MaxUnavailable != 0 && c.MaxUnavailablePercentage != 0:
		return invalidParameter("Either provide maxUnavailable or maxUnavailablePercentage, but not both")
	case n < 0 || n > mostUnavailable:
		return errUnavailableRange
	case c.Strategy != "" && c.Strategy != StrategyDefault && c.Strategy != StrategyMinimal:
		return invalidParameter("updateStrategy must be %s or %s, not %s", StrategyDefault, StrategyMinimal, c.Strategy)
	}
	return nil
}

// fits refuses a count above max. Whether EKS also refuses a max below the stored count is unknown, so that is let through.
// https://github.com/hashicorp/terraform-provider-aws/issues/26535
func (c UpdateConfig) fits(sizes autoscaling.Sizes) error {
	if c.MaxUnavailable > sizes.Max {
		return invalidParameter("max-unavailable must be within the range 1 and max size of the node group")
	}
	return nil
}

var errUnavailableRange = invalidParameter("maxUnavailable and maxUnavailablePercentage must be between 1 and %d", mostUnavailable)

func (c UpdateConfig) withDefault() UpdateConfig {
	if c.MaxUnavailable == 0 && c.MaxUnavailablePercentage == 0 {
		c.MaxUnavailable = 1
	}
	return c
}

// batch is how many of a group's nodes may be replaced at once.
func (c UpdateConfig) batch(nodes int, roundDown bool) int {
	if c.MaxUnavailablePercentage == 0 {
		return c.MaxUnavailable
	}
	hundredths := nodes * c.MaxUnavailablePercentage
	if !roundDown {
		hundredths += 99
	}
	return min(max(hundredths/100, 1), mostUnavailable)
}
