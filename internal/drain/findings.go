package drain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// How much findings say. Their sentences travel in the payload and end up in a notice.
const (
	mostSentences = 20
	mostPodsNamed = 3
)

// severity puts first what most needs a person, so that it survives the cut.
type severity int

const (
	lasting severity = iota
	holding
	passing
)

type cause struct {
	severity severity
	text     string
}

type affected struct {
	named []string
	more  int
}

// findings gathers pods by what keeps them in place.
type findings struct{ pods map[cause]affected }

func (f *findings) add(level severity, text string, pod kube.PodID) {
	if f.pods == nil {
		f.pods = map[cause]affected{}
	}
	pods := f.pods[cause{level, text}]
	if len(pods.named) < mostPodsNamed {
		pods.named = append(pods.named, pod.String())
	} else {
		pods.more++
	}
	f.pods[cause{level, text}] = pods
}

// note adds a cause that has no pod to name.
func (f *findings) note(level severity, text string) {
	f.merge(findings{pods: map[cause]affected{{level, text}: {}}})
}

// merge takes in other findings.
func (f *findings) merge(other findings) {
	if f.pods == nil {
		f.pods = map[cause]affected{}
	}
	for c, theirs := range other.pods {
		pods := f.pods[c]
		taken := min(len(theirs.named), mostPodsNamed-len(pods.named))
		pods.named, pods.more = append(pods.named, theirs.named[:taken]...), pods.more+theirs.more+len(theirs.named)-taken
		f.pods[c] = pods
	}
}

// sentences gives one for each cause, with its pods in brackets.
func (f *findings) sentences() []string {
	causes := slices.SortedFunc(maps.Keys(f.pods), func(a, b cause) int {
		return cmp.Or(cmp.Compare(a.severity, b.severity), cmp.Compare(a.text, b.text))
	})
	var sentences []string
	for i, c := range causes {
		if i == mostSentences {
			return append(sentences, fmt.Sprintf("and %d more", len(causes)-i))
		}
		sentence := c.text
		if pods := f.pods[c]; len(pods.named) > 0 {
			sentence += fmt.Sprintf(" (%v)", pods)
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

func (a affected) String() string {
	names := strings.Join(a.named, ", ")
	switch {
	case a.more > 0:
		return fmt.Sprintf("pods %s and %d more", names, a.more)
	case len(a.named) > 1:
		return "pods " + names
	}
	return "pod " + names
}

const stillTerminating = "still terminating"

func neverAllows(budget *kube.Budget) string {
	return fmt.Sprintf("budget %s can never allow an eviction: %s", budget.Name, budget.Never)
}

func overlap(budgets []*kube.Budget) string {
	names := make([]string, len(budgets))
	for i, budget := range budgets {
		names[i] = budget.Name
	}
	return fmt.Sprintf("budgets %s overlap, and Kubernetes evicts no pod that is under more than one", phrase.List(names))
}

func refusal(budget *kube.Budget, words string) string {
	if budget == nil {
		return "the cluster refused the eviction: " + phrase.Quote(words)
	}
	return fmt.Sprintf("the cluster refused the eviction under budget %s: %s", budget.Name, phrase.Quote(words))
}

// clip shortens text to at most n characters.
func clip(text string, n int) string {
	if runes := []rune(text); len(runes) > n {
		return string(runes[:n-3]) + "..."
	}
	return text
}
