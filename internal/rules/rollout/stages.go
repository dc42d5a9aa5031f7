package rollout

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules/baseline"
	"github.com/nodetend/nodetend/internal/rules/turn"
	"github.com/nodetend/nodetend/internal/settings"
)

// stages are the groups that take a release before this one.
type stages struct {
	family  release.Family
	earlier []group.Ref // the after groups, theirs, and so on
	fault   string      // why they can't be relied on
}

// readStages follows the after settings, and rejects by name what can't work.
func readStages(t *turn.Turn, family release.Family) stages {
	s := stages{family: family}
	if missing := slices.IndexFunc(t.Settings.After, func(leader group.Ref) bool { return !t.Peer(leader).Exists }); missing >= 0 {
		s.fault = noSuch(t.Settings.After[missing]) // CheckNames tells of it
		return s
	}
	if cycle := s.walk(t, []group.Ref{t.Ref}, t.Settings.After); cycle != nil {
		s.fault = "the order goes in a circle: " + names(cycle, " after ")
	}
	for _, leader := range t.Settings.After {
		if s.fault == "" {
			s.fault = leaderFault(t, leader, family)
		}
	}
	if s.fault != "" {
		rejectAfter(t, s.fault)
	}
	return s
}

func noSuch(leader group.Ref) string { return "there is no node group " + leader.String() }

func rejectAfter(t *turn.Turn, fault string) {
	t.Reject(Topic, settings.Rejection{Parameter: t.Settings.Source(settings.After), Why: fault + "; expected groups that can go first"})
}

// walk collects the earlier groups, and returns the first cycle that it meets.
func (s *stages) walk(t *turn.Turn, path, leaders []group.Ref) []group.Ref {
	for _, leader := range leaders {
		if i := slices.Index(path, leader); i >= 0 {
			return append(slices.Clone(path[i:]), leader)
		}
		if slices.Contains(s.earlier, leader) {
			continue
		}
		s.earlier = append(s.earlier, leader)
		if cycle := s.walk(t, append(slices.Clone(path), leader), t.SettingsOf(leader).After); cycle != nil {
			return cycle
		}
	}
	return nil
}

func leaderFault(t *turn.Turn, leader group.Ref, family release.Family) string {
	peer, theirs := t.Peer(leader), t.SettingsOf(leader)
	switch {
	case peer.Channel.Family() != family:
		return fmt.Sprintf("%v does not run %s releases", leader, family)
	case theirs.Unreadable(settings.Alarms) != "":
		return fmt.Sprintf("the alarms of %v can't be read", leader)
	}
	for _, name := range theirs.Alarms {
		if !t.Alarm(name).Exists {
			return fmt.Sprintf("the alarm %s of %v does not exist", prose.Quote(name), leader)
		}
	}
	return ""
}

func names(refs []group.Ref, separator string) string {
	var texts []string
	for _, ref := range refs {
		texts = append(texts, ref.String())
	}
	return strings.Join(texts, separator)
}

// judge says whether the earlier stages let a release through. A pin overrides a block.
func (s stages) judge(t *turn.Turn, name string, pinned bool) Outlook {
	if s.fault != "" {
		return hold(name, time.Time{}, "%s", s.fault)
	}
	build := s.family.Build(name)
	if !pinned && len(s.earlier) > 0 {
		if block, blocked := s.block(t, build); blocked {
			why := fmt.Sprintf("it is blocked, because the alarm %s fired at %s while %v ran %s", prose.Quote(block.Alarm), prose.Clock(block.Fired), block.Leader, block.Release)
			t.TellOnce(Topic+"blocked/"+build, why, t.Notice(notice.ReleaseBlocked, "%s is not taken: %s. Pin it or run `nodetend unblock %[1]s` to take it all the same.", name, why))
			return hold(name, time.Time{}, "%s", why)
		}
	}

	outlook := Outlook{Next: name}
	for _, leader := range t.Settings.After {
		stint, until, ran := ranFor(t, leader, build)
		soaked := stint.Since.Add(t.Settings.Soak)
		peer := t.Peer(leader)
		last := peer.Record.Current().Release
		switch {
		case !ran:
			return hold(name, time.Time{}, "%v has not run it yet", leader)
		case peer.Updating.IsZero() && !slices.Contains(peer.Releases, last):
			return hold(name, time.Time{}, "%v no longer runs %s, and has yet to be looked at again", leader, last)
		case s.family.Compare(last, stint.Release) < 0:
			return hold(name, time.Time{}, "%v was rolled back from it", leader)
		case until.Before(soaked) && until.Before(t.Now):
			return hold(name, time.Time{}, "%v moved on before it had run it for %s", leader, prose.Span(t.Settings.Soak))
		case until.Before(soaked) && soaked.After(outlook.Until):
			outlook = hold(name, soaked, "it is soaking on %v", leader)
		}
	}
	return outlook
}

// ranFor finds a leader's time on a build, which ends now if it has not ended before.
func ranFor(t *turn.Turn, leader group.Ref, build string) (stint baseline.ReleasePeriod, until time.Time, ran bool) {
	peer := t.Peer(leader)
	stint, until, ran = peer.Record.PeriodOf(build)
	for _, end := range []time.Time{peer.Updating, t.Now} {
		if until.IsZero() {
			until = end
		}
	}
	return stint, until, ran
}

// block finds a stored block from any earlier stage, or makes one from an after group's alarms.
func (s stages) block(t *turn.Turn, build string) (release.Block, bool) {
	cleared := map[group.Ref]time.Time{}
	for _, block := range slices.Concat(t.Blocks(), t.Shared.Blocks) {
		if block.Build != build || !slices.Contains(s.earlier, block.Leader) {
			continue
		}
		if block.InForce() {
			return block, true
		}
		cleared[block.Leader] = block.Cleared
	}
	for _, leader := range t.Settings.After {
		stint, until, ran := ranFor(t, leader, build)
		if !ran {
			continue
		}
		from := stint.Began
		if cleared[leader].After(from) {
			from = cleared[leader]
		}
		for _, alarm := range t.SettingsOf(leader).Alarms {
			if at, fired := t.Fired(alarm, from, until); fired {
				block := release.Block{Leader: leader, Build: build, Release: stint.Release, Alarm: alarm, Fired: at}
				t.Shared.Blocks = append(t.Shared.Blocks, block)
				return block, true
			}
		}
	}
	return release.Block{}, false
}
