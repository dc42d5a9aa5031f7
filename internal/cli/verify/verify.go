// Package verify runs experiments on a sandbox node group to find out how EKS behaves, and then puts the group back.
// Package analysis below it draws the conclusions.
package verify

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/verify/analysis"
	"github.com/nodetend/nodetend/internal/cloud/progress"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// SandboxTag must be "true" on a node group before any experiment runs on it.
const SandboxTag = "nodetend:sandbox"

// format is the version of the stored Progress. A release that knows only 1 would take a pair for a single group.
const format = 2

// Original is the group as the run found it.
type Original struct {
	ARN          string             `json:"arn"`
	Sizes        group.Sizes        `json:"sizes"`
	Release      string             `json:"release"`
	UpdateConfig group.UpdateConfig `json:"updateConfig"`
	// Parameters are the group's own.
	Parameters map[settings.Name]string `json:"parameters"`
	// ShrinkDisabled is set if the shrink was already switched off for the fleet.
	ShrinkDisabled bool `json:"shrinkDisabled"`
	// Standby is the other half of a pair.
	Standby Standby `json:"standby,omitzero"`
}

// Standby is the half of a pair that had no nodes when the run began.
type Standby struct {
	ARN     string `json:"arn"`
	Release string `json:"release"`
}

// Progress is what is stored between experiments.
type Progress struct {
	Format   int       `json:"format"`
	Began    time.Time `json:"began"`
	Original Original  `json:"original"`
	// Other is the release that the updates alternate with the original one.
	Other string `json:"other"`
	// Written names the settings that the run has written, or was about to.
	Written  []settings.Name   `json:"written"`
	Timeline analysis.Timeline `json:"timeline"`
	// Restoring is set once no further experiment may run.
	Restoring bool `json:"restoring"`
}

// Listener hears of a run as it goes.
type Listener interface {
	// Step announces an experiment, or the putting back.
	Step(title string)
	// Say tells of one thing that the run did or saw.
	Say(at time.Time, sentence string)
	// Notice passes on one of nodetend's notices.
	Notice(n notice.Notice)
}

// Run is one group's run, new or resumed.
type Run struct {
	Progress
	// Resumed is set if an earlier process began the run.
	Resumed bool

	acct     *account.Account
	ref      group.Ref
	item     *progress.Item
	listener Listener
	// These are from the latest read. With strategy=pair, live is the half in use. Otherwise standby is zero.
	live, standby group.Live
	operation     *state.Operation
	settings      settings.Settings
	match         group.Match
	// told holds the notices since opened that have been passed on, and lastTold the latest sentence on the sizes.
	opened   time.Time
	told     map[string]bool
	lastTold string
}

// Open loads the group's unfinished run, or checks that a new one can begin. It changes nothing.
// other is the second release, or "" to have one chosen. With onlyResume, having no unfinished run is an error.
func Open(ctx context.Context, acct *account.Account, ref group.Ref, other string, onlyResume bool) (*Run, error) {
	r := &Run{acct: acct, ref: ref, item: progress.New(acct.AWS, acct.Stack.Table, ref, rand.Text()), told: map[string]bool{}}
	s, view, err := r.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	if !isSandbox(r.live) {
		return nil, fmt.Errorf("%v is not a managed node group with the tag %s=true; verify replaces a group's nodes several times, "+
			"so tag only one that runs nothing that you need", ref, SandboxTag)
	}
	if r.hasStandby() && !isSandbox(r.standby) {
		return nil, fmt.Errorf("%s, the standby of %v, needs the tag %s=true too", r.standby.Nodegroup.Name, ref, SandboxTag)
	}
	if r.Resumed, err = r.item.Load(ctx, &r.Progress); err != nil {
		return nil, err
	}
	switch {
	case !r.Resumed && onlyResume:
		return nil, account.NotFound("%v has no unfinished run of nodetend verify", ref)
	case !r.Resumed:
		return r, r.prepare(ctx, view, s, other)
	case r.Format > format:
		return nil, errors.New("a later release of nodetend began this run; finish it with that release")
	case other != "" && other != r.Other:
		return nil, fmt.Errorf("the unfinished run uses %s; leave out --release, or end that run with --restore", r.Other)
	}
	r.Restoring = r.Restoring || onlyResume || r.recreated()
	return r, nil
}

// recreated reports whether the name has come to mean another group than the run began on.
func (r *Run) recreated() bool {
	if !r.Timeline.Pair {
		return r.live.Nodegroup.ARN != r.Original.ARN
	}
	halves := []string{r.live.Nodegroup.ARN, r.standby.Nodegroup.ARN}
	return !slices.Contains(halves, r.Original.ARN) || !slices.Contains(halves, r.Original.Standby.ARN)
}

func isSandbox(l group.Live) bool {
	return !l.Nodegroup.SelfManaged && l.Nodegroup.Tags[SandboxTag] == "true"
}

func (r *Run) experiments() []experiment {
	if r.Timeline.Pair {
		return pairExperiments
	}
	return groupExperiments
}

// Do runs the experiments that are left and puts the group back. It returns whatever it could not put back.
// After an error the progress stays stored, and so it does until Forget.
func (r *Run) Do(ctx context.Context, listener Listener) (left []string, err error) {
	r.listener, r.opened = listener, r.acct.Now()
	// This comes before any change, and makes an earlier process that is still running stop.
	if err := r.save(ctx); err != nil {
		return nil, err
	}
	for i, x := range r.experiments() {
		if r.Restoring || r.done(x.name) {
			continue
		}
		listener.Step(fmt.Sprintf("%d of %d, %s: %s", i+1, len(r.experiments()), x.name, x.title))
		e, err := r.runExperiment(ctx, x)
		if err != nil {
			return nil, err
		}
		if e.Skipped {
			r.say("Skipped: %s.", e.Problem)
		} else if e.Problem != "" {
			r.say("No result: %s.", e.Problem)
		}
		r.Timeline.Experiments = append(r.Timeline.Experiments, e)
		if err := r.save(ctx); err != nil {
			return nil, err
		}
	}
	r.Restoring = true
	if err := r.save(ctx); err != nil {
		return nil, err
	}
	listener.Step("Putting the group back")
	return r.restore(ctx)
}

// Forget deletes the stored progress of a run that has ended.
func (r *Run) Forget(ctx context.Context) error { return r.item.Delete(ctx) }

// Remaining counts the experiments that have yet to run.
func (r *Run) Remaining() int {
	if r.Restoring {
		return 0
	}
	return len(r.experiments()) - len(r.Timeline.Experiments)
}

// Names lists the names that messages about the group may contain.
func (r *Run) Names(ctx context.Context) ([]string, error) {
	names, err := r.acct.EKS.Nodegroups(ctx, r.ref.Cluster)
	names = append(names, r.ref.Cluster, r.ref.Name, r.live.ASG.Name, r.standby.ASG.Name)
	// The default name is in every message that names the program, and identifies nobody.
	if name := r.acct.Stack.Name; name != "nodetend" {
		names = append(names, name)
	}
	return names, err
}

func (r *Run) done(name analysis.Name) bool {
	return slices.ContainsFunc(r.Timeline.Experiments, func(e analysis.Experiment) bool { return e.Name == name })
}

func (r *Run) save(ctx context.Context) error { return r.item.Save(ctx, r.Progress) }

func (r *Run) say(format string, args ...any) {
	r.listener.Say(r.acct.Now(), fmt.Sprintf(format, args...))
}

// A stepError ends one experiment or one step of putting the group back. Any other error ends the process.
type stepError string

func (s stepError) Error() string { return string(s) }

func stepErrorf(format string, args ...any) error { return stepError(fmt.Sprintf(format, args...)) }

// split separates a stepError from the errors that end the process.
func split(err error) (problem string, other error) {
	if s, ok := errors.AsType[stepError](err); ok {
		return string(s), nil
	}
	return "", err
}
