package analysis

import (
	"fmt"
	"strings"
	"time"
)

// Findings are all that follows from a timeline.
type Findings struct {
	Answers         []Answer         `json:"answers"`
	Phases          []Phases         `json:"phases"`
	Recommendations []Recommendation `json:"recommendations"`
	// EKS is the eks block of a scenario, as YAML. It is empty if no update succeeded.
	EKS string `json:"eks"`
}

// Recommendation is a value for a setting, with the measurement behind it.
type Recommendation struct {
	Setting string `json:"setting"`
	Value   string `json:"value"`
	Why     string `json:"why"`
}

// Analyze answers what the timeline allows, and says of the rest why it does not.
func Analyze(t Timeline) Findings {
	if t.Pair {
		return analyzePair(t)
	}
	f := newFit(t)
	found := Findings{Phases: []Phases{}, Recommendations: append([]Recommendation{f.shrinkSetting()}, f.paceSetting()...)}
	keys := f.timeKeys()
	for _, q := range questions {
		a := q.answer(f)
		a.ID, a.Question = q.id, q.text
		found.Answers = append(found.Answers, a)
		if q.isKey {
			keys = append(keys, key(a.ID, a.Value))
		}
	}
	for _, u := range succeeded(f.oneNode, f.shrink, f.paced, f.oneAtATime, f.fast) {
		found.Phases = append(found.Phases, u.phases())
	}
	if len(f.updates()) > 0 {
		found.EKS = "eks:\n  " + strings.Join(keys, "\n  ") + "\n"
	}
	return found
}

func (f *fit) timeKeys() (keys []string) {
	var shrinkTail mean
	if r := f.reaction(); r.kind != "" && f.step.known() {
		shrinkTail.add(r.tail)
	}
	for _, timing := range []struct {
		name string
		mean
	}{
		{"setup", f.setup}, {"surge-gap", f.surgeGap}, {"launch", f.launch}, {"replace", f.replace}, {"terminate", f.terminate},
		{"scale-down-step", f.step}, {"tail", f.tail}, {"shrink-tail", shrinkTail},
	} {
		value := ""
		if timing.known() {
			value = span(timing.value())
		}
		keys = append(keys, key(timing.name, value))
	}
	return keys
}

func key(name, value string) string {
	if value == "" {
		return "# " + name + " was not measured, and keeps its default."
	}
	return name + ": " + value
}

// worthwhile is the least change in an update's time that decides a setting.
const worthwhile = time.Minute

func (f *fit) shrinkSetting() Recommendation {
	recommend := func(value, why string) Recommendation { return Recommendation{"shrink", value, why} }
	r := f.reaction()
	switch {
	case r.kind == undershoots || r.kind == relaunches:
		return recommend("after-update", "EKS moves the sizes after a shrink, so nodetend would only have to repair them.")
	case f.shrinkAtOnce().Trouble || f.shrinkPaced().Trouble:
		return recommend("after-update", "A shrink did not go as it should, and this value does not depend on one.")
	case !r.quiet:
		return recommend("after-update", "EKS's reaction to the shrink is not known, and this value does not depend on it.")
	case !f.oneNode.ok():
		return recommend("own", "EKS left the sizes alone after the shrink.")
	}
	measured := fmt.Sprintf("One node took %s and %d extra node-minutes with the shrink, and %s and %d without.",
		span(f.shrink.took()), f.shrink.phases().ExtraNodeMinutes, span(f.oneNode.took()), f.oneNode.phases().ExtraNodeMinutes)
	longest := f.shrink.took()
	if f.paced.ok() {
		longest = max(longest, f.paced.took())
		measured += fmt.Sprintf(" With the surplus going in batches, it took %s and %d.", span(f.paced.took()), f.paced.phases().ExtraNodeMinutes)
	}
	if longest > f.oneNode.took()+worthwhile {
		return recommend("after-update", "The shrink makes the update longer. "+measured)
	}
	return recommend("own", measured)
}

func (f *fit) paceSetting() []Recommendation {
	if !f.fast.ok() || !f.oneAtATime.ok() {
		return nil
	}
	measured := fmt.Sprintf("%d nodes took %s with pace=fast, and %s one at a time.",
		f.fast.nodes, span(f.fast.took()), span(f.oneAtATime.took()))
	if f.fast.took()+worthwhile > f.oneAtATime.took() {
		return []Recommendation{{"pace", "group", "A larger batch gains nothing here. " + measured}}
	}
	return []Recommendation{{"pace", "fast", measured + " With drain=on, nodetend fits the batch to your disruption budgets."}}
}
