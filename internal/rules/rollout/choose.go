package rollout

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules/baseline"
	"github.com/nodetend/nodetend/internal/rules/turn"
	"github.com/nodetend/nodetend/internal/settings"
)

// chooser works out the next release of one group.
type chooser struct {
	*turn.Turn
	channel release.Channel
	family  release.Family
	source  settings.Parameter // of the release setting
	stages  stages
}

func (s *State) choose(t *turn.Turn, record *baseline.Record, recheck bool) Outlook {
	c := chooser{Turn: t, channel: release.ChannelOf(t.Group), source: t.Settings.Source(settings.Release)}
	c.family = c.channel.Family()
	pin := t.Settings.Release
	switch {
	case t.Settings.Unreadable(settings.Release) != "":
		return Outlook{Hold: "the setting release can't be read"}
	case pin == settings.ReleaseOff:
		return Outlook{}
	case c.channel.AMIType == release.Custom:
		return c.reject(fmt.Sprintf("%v has a custom AMI, for which AWS publishes no releases; expected off, with new AMI ids written to image", t.Ref))
	case c.family == "":
		return c.reject(fmt.Sprintf("nodetend does not know where releases of %s are published; expected off", c.channel.AMIType))
	case pin != settings.ReleaseLatest && !c.family.Spells(pin):
		return c.reject(fmt.Sprintf("%v runs %s; expected a release such as %s", t.Ref, c.family, c.family.Example()))
	case pin != settings.ReleaseLatest && !c.family.Serves(pin, c.channel.Kubernetes):
		return c.reject(fmt.Sprintf("expected a release for Kubernetes %s, which %v runs; nodetend never changes that version", c.channel.Kubernetes, t.Ref))
	}
	c.stages = readStages(t, c.family)
	if why := c.conflict(record); why != "" {
		return Outlook{Hold: why}
	}
	var outlook Outlook
	if pin == settings.ReleaseLatest {
		outlook = c.latest(recheck)
	} else {
		outlook = c.pinned(pin, s.tries(goal(t, pin)).Failed == 0 && c.pinnedSince(record))
	}
	change := &outlook.Change
	change.From, change.To, change.Release, change.Goal = t.Group.Release, outlook.Next, outlook.Next, goal(t, outlook.Next)
	if t.Settings.Strategy == settings.StrategyReplace {
		change.Method = Replace
	}
	return outlook
}

// goal changes with the release and with each edit of the setting, which grants new tries.
func goal(t *turn.Turn, name string) string {
	source := t.Settings.Source(settings.Release)
	return group.ShortHash(name, source.Name, source.Edit())
}

func (c chooser) reject(why string) Outlook {
	c.Reject(Topic, settings.Rejection{Parameter: c.source, Why: why})
	return Outlook{Hold: why}
}

// conflict holds a group that someone else has moved against the setting since it
// was written. Moving it back would start a tug of war with their tool.
func (c chooser) conflict(record *baseline.Record) string {
	now, before := record.Current(), record.Previous()
	against := now.Release != c.Settings.Release
	if c.Settings.Release == settings.ReleaseLatest {
		against = c.family.Spells(before.Release) && c.family.Compare(now.Release, before.Release) < 0
	}
	if !now.Outside || !against || !now.Began.After(c.source.Modified) {
		return ""
	}
	why := fmt.Sprintf("someone else moved the group from %s to %s, and it stays there until %s is written again", before.Release, now.Release, c.source.Name)
	c.TellOnce(Topic+"conflict", why, c.Notice(notice.DriftDetected, "The release is set to %s, but %s.", c.Settings.Release, why))
	return why
}

// latest is the newest release that nothing holds, or else the one nearest to being free.
func (c chooser) latest(recheck bool) Outlook {
	history := c.Releases(c.channel)
	if recheck || len(history.Releases) == 0 {
		if pointer := c.Pointer(c.channel); pointer.Name != "" {
			history = history.Pointing(pointer)
		}
	}
	if len(history.Releases) == 0 {
		return Outlook{Hold: "AWS recommends no release at " + c.channel.Parameter()}
	}
	var best Outlook
	for _, candidate := range history.Releases {
		if candidate.Withdrawn || c.family.Compare(candidate.Name, c.Group.Release) <= 0 {
			continue
		}
		outlook := c.fitness(candidate, false)
		if outlook.Ready() {
			return outlook
		}
		if best.Next == "" || !outlook.Until.IsZero() && (best.Until.IsZero() || outlook.Until.Before(best.Until)) {
			best = outlook
		}
	}
	return best
}

// pinnedSince reports whether the pin answers the release that the group runs now. One that
// was there before is no emergency. A group is first seen just after the edit that enrolls it.
func (c chooser) pinnedSince(record *baseline.Record) bool {
	began := record.Current().Began
	if len(record.Periods) == 1 {
		began = began.Add(-10 * time.Minute)
	}
	return c.source.Modified.After(began)
}

func (c chooser) pinned(pin string, emergency bool) Outlook {
	switch {
	case pin == c.Group.Release:
		return Outlook{}
	case slices.Contains(c.Settings.Deny, pin):
		return c.reject("that release is denied; expected another, or take it off deny")
	case emergency && c.family.Compare(pin, c.Group.Release) < 0:
		if c.Settings.Unreadable(settings.Deny) != "" {
			return hold(pin, time.Time{}, "the setting deny can't be read")
		}
		return Outlook{Next: pin, Change: Change{Rollback: true}}
	}
	return c.fitness(c.Releases(c.channel).Find(pin, c.source.Modified), true)
}

// fitness applies the gates that are about the release, as against the moment.
func (c chooser) fitness(candidate release.Release, pinned bool) Outlook {
	if name := c.Settings.Unreadable(settings.Deny, settings.MinAge, settings.After, settings.Soak); name != "" && (name != settings.Soak || len(c.Settings.After) > 0) {
		return hold(candidate.Name, time.Time{}, "the setting %s can't be read", name)
	}
	if slices.Contains(c.Settings.Deny, candidate.Name) {
		return hold(candidate.Name, time.Time{}, "it is denied")
	}
	// Stages come first, so that an alarm is turned into a block while CloudWatch still has it.
	outlook := c.stages.judge(c.Turn, candidate.Name, pinned)
	ripe := candidate.Published.Add(c.Settings.MinAge)
	if c.Settings.MinAge > 0 && c.Now.Before(ripe) && (outlook.Ready() || !outlook.Until.IsZero() && ripe.After(outlook.Until)) {
		return hold(candidate.Name, ripe, "it is younger than min-age, %s", prose.Span(c.Settings.MinAge))
	}
	return outlook
}
