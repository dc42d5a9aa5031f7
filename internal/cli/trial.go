package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/sizing"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/status"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

const week = 7 * 24 * time.Hour

// A trial runs the rules on every group that some parameters reach, as if those had just been written.
type trial struct {
	acct *account.Account
	// view must have been prefetched for any scope among the parameters' levels.
	view *observe.View
	// parameters with no value are deleted.
	parameters []settings.Parameter

	// faults are the reasons for which the functions would turn parameters down, by the parameter's name.
	faults  map[string]error
	effects []effect
}

// effect is what nodetend would do to one group.
type effect struct {
	Group group.Ref `json:"group"`
	resize
	Removes int `json:"removes"`
	// Nodes are those that would go, if nodetend chooses them.
	Nodes   []string `json:"nodes,omitempty"`
	Drained bool     `json:"drained,omitempty"`
	// Waits says why the sizes would not change yet.
	Waits   string            `json:"waits,omitempty"`
	Outlook decision.Pending  `json:"outlook,omitzero"`
	Coming  []sizing.Boundary `json:"coming,omitempty"`
	// Skipped are those of the trial's defaults that can't apply to the group.
	Skipped []status.Skipped `json:"skipped,omitempty"`

	channel release.Channel
}

func (t *trial) run(ctx context.Context) error {
	t.faults = map[string]error{}
	byLevel := map[group.Ref][]settings.Parameter{}
	var levels []group.Ref
	for _, p := range t.parameters {
		level := settings.Owner(t.acct.Root, p.Name)
		if len(byLevel[level]) == 0 {
			levels = append(levels, level)
		}
		byLevel[level] = append(byLevel[level], p)
	}
	for _, level := range levels {
		if err := t.acct.Suppose(ctx, t.view, level, byLevel[level]); err != nil {
			return err
		}
	}
	refs, err := t.acct.Reached(ctx, t.view, levels)
	if err != nil {
		return err
	}
	for _, ref := range refs {
		err := t.decide(ctx, ref, byLevel[ref])
		if errors.As(err, new(account.NotFoundError)) {
			t.reject(byLevel[ref], err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) reject(parameters []settings.Parameter, why error) {
	for _, p := range parameters {
		if p.Value != "" {
			t.faults[p.Name] = cmp.Or(t.faults[p.Name], why)
		}
	}
}

// decide runs the rules on a group or a scope. own are the trial's parameters for that very level.
func (t *trial) decide(ctx context.Context, ref group.Ref, own []settings.Parameter) error {
	s, err := t.acct.Find(ctx, t.view, ref)
	if err == nil && ref.IsScope() {
		err = t.acct.NeedCluster(ctx, ref)
	}
	if err != nil {
		return err
	}
	decision, err := account.Decide(ctx, t.view, s, nil)
	if err != nil {
		return err
	}
	// Work that is under way or due hides the checks of what follows it.
	later := decision
	if decision.Step != machine.Done {
		if later, err = account.DecideAfterWork(ctx, t.view, s); err != nil {
			return err
		}
	}
	rejections := later.Rejections
	maps.Copy(rejections, decision.Rejections)
	for name, why := range rejections {
		if i := slices.IndexFunc(t.parameters, func(p settings.Parameter) bool { return p.Name == name }); i >= 0 {
			t.reject(t.parameters[i:i+1], errors.New(why))
		}
	}
	if ref.IsScope() {
		return nil
	}
	sizes := slices.DeleteFunc(slices.Clone(own), func(p settings.Parameter) bool {
		return p.Value == "" || !slices.Contains(settings.Sizes, p.Setting())
	})
	preview, err := t.view.PreviewSizes(ctx, s, false)
	if err != nil {
		return err
	}
	if err := cmp.Or(scalable(s), conflictIn(s, preview)); err != nil {
		t.reject(sizes, err)
	}
	return t.addEffect(ctx, s, preview, decision, later)
}

func (t *trial) addEffect(ctx context.Context, s plan.Snapshot, preview plan.Preview, decision, later account.Decision) error {
	e := effect{Group: s.Ref, resize: resize{preview.Before, preview.After}, Outlook: decision.Pending}
	live, _ := s.Subject()
	e.channel = release.ChannelOf(live.Nodegroup)
	inForce := sizing.ForEnd(&s.State, s.Settings)
	e.Removes = e.removed()
	e.Drained = e.Removes > 0 && inForce.Drain
	if e.After != e.Before {
		e.Waits = heldBack(inForce)
	}
	if e.Drained && e.Waits == "" {
		plan, err := readPlan(ctx, t.acct, t.view, s)
		e.Nodes = plan.Remove
		if err != nil && !account.Denied(err) {
			return err
		}
	}
	// Sizes come first, and so hide the update that follows them.
	if e.After != e.Before {
		e.Outlook = later.Pending
	}
	e.Skipped = slices.DeleteFunc(status.SkippedIn(later.Conditions), func(skipped status.Skipped) bool {
		return !slices.ContainsFunc(t.parameters, func(p settings.Parameter) bool { return p.Name == skipped.Parameter })
	})
	if slices.ContainsFunc(t.parameters, func(p settings.Parameter) bool {
		return slices.Contains(settings.Schedules, p.Setting()) && settings.Owner(t.acct.Root, p.Name).Covers(s.Ref)
	}) {
		e.Coming = status.Coming(s, decision.Action, preview.Call, week, 2)
	}
	t.effects = append(t.effects, e)
	return nil
}

func (e effect) matters() bool {
	return e.After != e.Before || e.Outlook.Next != "" || len(e.Coming) > 0 || len(e.Skipped) > 0
}

func (e effect) fields() (f fields) {
	if e.After != e.Before {
		f.add("Sizes", terminal.Normal, fmt.Sprintf("%v → %v", e.Before, e.After))
	}
	nodes := phrase.Count(e.Removes, "node")
	switch {
	case e.Removes == 0:
	case len(e.Nodes) > 0:
		f.add("Removes", terminal.Warning, fmt.Sprintf("%s, drained first: %s", nodes, phrase.List(e.Nodes)))
	case e.Drained:
		f.add("Removes", terminal.Warning, nodes+", drained first")
	default:
		f.add("Removes", terminal.Warning, nodes+", which Auto Scaling chooses. Disruption budgets are not consulted, because drain is off.")
	}
	f.add("Waits", terminal.Normal, phrase.Sentence(e.Waits))
	f.add("Update", terminal.Normal, e.Outlook.String())
	for _, c := range e.Coming {
		f.add("Schedule", terminal.Normal, changeText(c))
	}
	return append(f, skippedFields(e.Skipped)...)
}

// sizesIn reads the sizes among some of a group's parameters.
func sizesIn(root string, ref group.Ref, parameters []settings.Parameter) group.Resize {
	own := settings.Resolve(root, ref, parameters)
	return group.Resize{Min: own.Min, Desired: own.Desired, Max: own.Max}
}
