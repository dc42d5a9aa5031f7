package analysis

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Answer is what a run found out about one question.
type Answer struct {
	// ID is the simulator's key, where the question has one.
	ID       string `json:"id"`
	Question string `json:"question"`
	// Value is empty if the question could not be answered, and Detail then says why.
	Value  string `json:"value"`
	Detail string `json:"detail"`
	// Trouble is set if the answer means that nodetend does not work here as its manual says.
	Trouble bool `json:"trouble,omitempty"`
}

func answered(value any, format string, args ...any) Answer {
	return Answer{Value: fmt.Sprint(value), Detail: fmt.Sprintf(format, args...)}
}

func troubled(format string, args ...any) Answer {
	a := answered(false, format, args...)
	a.Trouble = true
	return a
}

func unanswered(why string) Answer {
	return Answer{Detail: "Not answered, because " + phrase.Clause(why) + "."}
}

func untested(why string) func(*fit) Answer { return func(*fit) Answer { return unanswered(why) } }

var questions = []struct {
	id, text string
	// isKey is set if the answer is the value of the simulator's key of the same name.
	isKey  bool
	answer func(*fit) Answer
}{
	{"one-call", "Does EKS take a new min and max in one call?", false, (*fit).oneCall},
	{"writes-stale-desired", "Does a call with no desired write EKS's outdated one?", true, (*fit).staleDesired},
	{"config-lag", "How far does scalingConfig trail the Auto Scaling group?", true, (*fit).configLag},
	{"max-below-batch", "May max go below the group's maxUnavailable?", false, (*fit).maxBelowBatch},
	{"surge", "How large is the surge?", true, (*fit).surgeRule},
	{"hides-surge", "Does scalingConfig hide the surge?", true, (*fit).hidesSurge},
	{"old-nodes", "How does EKS end old nodes?", true, (*fit).oldNodesRule},
	{"early-scale-down", "Does the scale-down begin while old instances terminate?", true, (*fit).earlyScaleDown},
	{"outside-shrink", "How does EKS react to the shrink?", true, (*fit).shrinkReaction},
	{"shrink-at-once", "What happens when the surplus may go at once?", false, (*fit).shrinkAtOnce},
	{"shrink-paced", "What happens when protection holds the surplus, to let it go in batches?", false, (*fit).shrinkPaced},
	{"healthy", "Is the group healthy after each update?", false, (*fit).healthy},
	{"older-release", "Does EKS accept an older release?", false, (*fit).olderRelease},
	{"outside-update", "Does nodetend notice someone else's update?", false, (*fit).outsideUpdate},
	{"marks-new-nodes", "Does EKS mark its new nodes scale-down-disabled?", true, (*fit).marksNewNodes},
	{"template-rights", "Does a group with its own launch template need EC2 rights for a release?", false, (*fit).templateRights},
	{"failed-update", "What does a failed update leave?", false, (*fit).failedUpdate},
	{"quotas", "Does the surge count against EKS's quota of nodes, and what are its rate limits?", false,
		untested("that takes hundreds of nodes, or enough calls to throttle the whole account")},
	{"zonal-shift", "What does a zonal shift or node repair do during a drain?", false,
		untested("that would disturb the cluster beyond this group")},
}

func (f *fit) oneCall() Answer {
	e := f.Find(RaiseMin)
	rejected, refused := e.notice(notice.SettingRejected)
	switch {
	case refused:
		return troubled("No. %s", rejected.Message)
	case e.Problem != "":
		return unanswered(e.why())
	case len(e.SizeCalls) != 1:
		return troubled("No. It took %s to go from %v to %v.", phrase.Count(len(e.SizeCalls), "call"), e.before(), e.last().Sizes)
	}
	return answered(true, "Yes. One call took the group from %v to %v.", e.before(), e.last().Sizes)
}

func (f *fit) staleDesired() Answer {
	e := f.Find(StaleDesired)
	if e.Problem != "" {
		return unanswered(e.why())
	}
	stale := e.before().Desired
	raised := slices.IndexFunc(e.Samples, func(s Sample) bool { return s.Sizes.Desired > stale })
	if raised < 0 || len(e.SizeCalls) == 0 {
		return unanswered("desired was not seen to rise before an edit of max")
	}
	_, repaired := e.notice(notice.CapacityRepaired)
	if repaired || slices.ContainsFunc(e.Samples[raised:], func(s Sample) bool { return s.Sizes.Desired == stale }) {
		return answered(true, "Yes. Desired fell back to %d, and the group ended at %v.", stale, e.last().Sizes)
	}
	if slices.ContainsFunc(e.Samples, func(s Sample) bool { return s.ConfigDesired > stale && s.Since.Before(e.SizeCalls[0]) }) {
		return unanswered("scalingConfig may have caught up before nodetend made its call")
	}
	return answered(false, "No. Desired stayed at %d while scalingConfig had %d.", e.last().Sizes.Desired, stale)
}

func (f *fit) configLag() Answer {
	e := f.Find(ConfigLag)
	if e.Problem != "" {
		return unanswered(e.why())
	}
	i := slices.IndexFunc(e.Samples, func(s Sample) bool { return s.ConfigDesired != e.Samples[0].ConfigDesired })
	if i < 0 {
		return unanswered("scalingConfig did not change")
	}
	lag := span(e.Samples[i].middle().Sub(e.ByHand))
	return answered(lag, "By about %s.", lag)
}

func (f *fit) maxBelowBatch() Answer {
	e := f.Find(MaxBelowBatch)
	if rejected, refused := e.notice(notice.SettingRejected); refused {
		return answered(false, "No. %s", rejected.Message)
	} else if e.Problem != "" {
		return unanswered(e.why())
	}
	return answered(true, "Yes. Max went to %d with maxUnavailable at %v.", e.last().Sizes.Max, e.last().Batch)
}

func (f *fit) surgeRule() Answer {
	if !f.oneNode.ok() {
		return unanswered(f.oneNode.why())
	}
	var seen []string
	for _, u := range f.plain {
		seen = append(seen, fmt.Sprintf("%d for %s at a batch of %d", u.surge, phrase.Count(u.nodes, "node"), u.batch))
	}
	evidence := fmt.Sprintf("In %s it was %s.", phrase.Count(f.Zones, "zone"), phrase.List(seen))
	for _, rule := range []struct {
		name, words string
		surge       func(u update) int
	}{
		{"ceiling", "Twice the zones", func(update) int { return 2 * f.Zones }},
		{"zones", "One node for each zone", func(update) int { return f.Zones }},
		{"least", "One node for each zone that has nodes", func(u update) int { return min(f.Zones, u.nodes) }},
	} {
		if !slices.ContainsFunc(f.updates(), func(u update) bool { return u.surge != max(rule.surge(u), u.batch) }) {
			return answered(rule.name, "%s, or the batch if that is more. %s", rule.words, evidence)
		}
	}
	if slices.ContainsFunc(f.updates(), func(u update) bool { return u.surge > max(2*f.Zones, u.batch) }) {
		return Answer{Detail: "More than AWS documents, so nodetend makes no shrink. " + evidence, Trouble: true}
	}
	return answered("random", "It follows no fixed rule. %s", evidence)
}

func (f *fit) hidesSurge() Answer {
	if len(f.plain) == 0 {
		return unanswered(f.oneNode.why())
	}
	for _, u := range f.plain {
		if slices.ContainsFunc(u.Samples, func(s Sample) bool { return s.ConfigMax > max(u.before().Max, u.Samples[0].ConfigMax) }) {
			return answered(false, "No. Its max rose during the update.")
		}
	}
	return answered(true, "Yes. Its max stood still during each update.")
}

func (f *fit) oldNodesRule() Answer {
	switch f.oldNodes {
	case replaced:
		return answered(replaced, "Desired stays, so each is replaced and the whole surge is left over.")
	case decremented:
		return answered(decremented, "Each lowers desired, and EKS raises it again for the next.")
	case replacedIfNeeded:
		return answered(replacedIfNeeded, "Each lowers desired, and EKS raises it only as far as the next batch needs. "+
			"A group at least as large as its surge has no surplus.")
	}
	return unanswered(f.oneAtATime.why())
}

func (f *fit) earlyScaleDown() Answer {
	switch {
	case f.early == nil:
		return unanswered("that takes a scale-down of two steps, and instances that are seen terminating for over " + span(precision))
	case *f.early:
		return answered(true, "Yes. The wait for the first step begins as the last old instance starts to terminate.")
	}
	return answered(false, "No. The wait for the first step begins once the last old instance is gone.")
}

func (f *fit) shrinkReaction() Answer {
	r := f.reaction()
	if r.kind == "" && r.quiet {
		return Answer{Detail: "It left the sizes alone. " + unanswered(r.why).Detail}
	} else if r.kind == "" {
		return unanswered(r.why)
	}
	detail := map[string]string{
		stops:       "It leaves the sizes alone, and stops its scale-down once max is back at its earlier value.",
		exits:       "It leaves the sizes alone, and ends the update at its next step.",
		idles:       "It leaves the sizes alone, and sits through the steps that it had planned.",
		undershoots: "It makes the steps that it had planned, which takes the group below its sizes.",
		relaunches:  "It writes its own sizes back, which launches nodes again.",
	}[r.kind]
	if r.tail > 0 {
		detail += fmt.Sprintf(" The update then takes a further %s.", span(r.tail))
	}
	return answered(r.kind, "%s", detail)
}

func (f *fit) healthy() Answer {
	updates := f.updates()
	if len(updates) == 0 {
		return unanswered(f.oneNode.why())
	}
	for _, u := range updates {
		s := u.last()
		switch {
		case len(u.Issues) > 0:
			return troubled("No. After the %s experiment EKS reported: %s.", u.Name, phrase.Clauses(u.Issues))
		case count(s, func(i Instance) bool { return i.Protected }) > 0:
			return troubled("No. After the %s experiment an instance was still protected from scale-in.", u.Name)
		case s.Sizes != u.before() && u.Name != PartialShrink:
			return troubled("No. The %s experiment took it from %v to %v.", u.Name, u.before(), s.Sizes)
		}
	}
	return answered(true, "Yes. After %s it had its sizes, no health issue and no protected instance.", phrase.Count(len(updates), "update"))
}

func (f *fit) olderRelease() Answer {
	for _, e := range f.Experiments {
		if e.Update.Older && !e.Update.Created.IsZero() {
			return answered(true, "Yes. It started an update back to %s.", e.Update.Release)
		}
	}
	for _, e := range f.Experiments {
		// These are EKS's words for a release that it won't take.
		if e.Update.Older && strings.Contains(e.Problem, "release version") {
			return troubled("No, so nodetend rollback can't work. %s.", phrase.Capital(e.Problem))
		} else if e.Update.Older {
			return unanswered(e.why())
		}
	}
	return unanswered("no update to an older release was tried")
}

func (f *fit) outsideUpdate() Answer {
	if !f.oneNode.ok() {
		return unanswered(f.oneNode.why())
	}
	if started, told := f.oneNode.notice(notice.UpdateStarted); told {
		return answered(true, "Yes, %s after it started.", span(started.Time.Sub(f.oneNode.Update.Created)))
	}
	return troubled("No. There was no %s notice.", notice.UpdateStarted)
}

func (f *fit) marksNewNodes() Answer {
	a := f.oneNode.Annotation
	switch {
	case a.Nodes > 0:
		words := "No"
		if a.Marked > 0 {
			words = "Yes"
		}
		return answered(a.Marked > 0, "%s. %d of %s had the annotation.", words, a.Marked, phrase.Count(a.Nodes, "new node"))
	case a.Problem != "":
		return unanswered("the drain function could not read the nodes: " + a.Problem)
	case !f.oneNode.ok():
		return unanswered(f.oneNode.why())
	}
	return unanswered("the cluster listed no new node while the old one was there")
}

func (f *fit) templateRights() Answer {
	switch {
	case !f.OwnTemplate:
		return unanswered("this group has no launch template of its own")
	case f.EC2Rights:
		return unanswered("an Allow parameter of the stack grants those rights")
	case len(succeeded(f.shrink, f.paced, f.partial, f.oneAtATime, f.fast)) == 0:
		return unanswered(f.shrink.why())
	}
	return answered(false, "No. nodetend updated the group without them.")
}

func (f *fit) failedUpdate() Answer {
	for _, e := range f.Experiments {
		if e.Update.Failure != "" && len(e.Samples) > 0 {
			s := e.last()
			return answered(s.Sizes, "The group went from %v to %v, with %s in service, after %s.",
				e.before(), s.Sizes, phrase.Count(e.oldStaying(s), "old node"), phrase.Clause(e.Update.Failure))
		}
	}
	return unanswered("no update failed, and making one fail takes a PodDisruptionBudget, which this command does not create")
}

// span gives a time to the nearest five seconds, which is as close as the polls come.
func span(d time.Duration) string {
	d = d.Round(5 * time.Second)
	if d <= 0 {
		return "0s"
	}
	return phrase.Span(d)
}
