package manual_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This is the one test of the catalogue's wording: a change of it shows as a change of the page.
func TestTheConditionsPageIsThatOfTheCatalogue(t *testing.T) {
	var page strings.Builder
	writeIndex(&page)
	for _, part := range []string{needsPerson, waits, informs} {
		fmt.Fprintf(&page, "\n## %s\n", part)
		for _, e := range condition.Catalogue() {
			if partOf(e) == part {
				writeEntry(&page, e)
			}
		}
	}
	keepInStep(t, "conditions.md", page.String())
}

const (
	needsPerson = "Conditions that need a person"
	waits       = "Reasons why an update waits"
	informs     = "For your information"
)

func partOf(e *condition.Entry) string {
	switch {
	case e.Severity != "" || pages(e):
		return needsPerson
	case e.Kind == condition.Hold:
		return waits
	}
	return informs
}

func pages(e *condition.Entry) bool {
	return e.Notice != "" && e.With().Notice(time.Time{}, group.Ref{}).NeedsPerson
}

func writeIndex(page *strings.Builder) {
	page.WriteString("\n## Find a code\n\nBy the type of a notice that was sent to the SNS topic:\n\n| Notice | Codes |\n|---|---|\n")
	for _, kind := range slices.Sorted(slices.Values(notice.Types)) {
		writeCodes(page, string(kind), func(e *condition.Entry) bool { return e.Notice == kind && pages(e) })
	}
	page.WriteString("\nBy the state that `nodetend status` shows, with the gravest first:\n\n| State | Codes |\n|---|---|\n")
	for _, severity := range condition.Severities {
		writeCodes(page, string(severity), func(e *condition.Entry) bool { return e.Severity == severity })
	}
	page.WriteString("\nBy the type of a notice that needs nobody:\n\n| Notice | Codes |\n|---|---|\n")
	for _, kind := range slices.Sorted(slices.Values(notice.Types)) {
		writeCodes(page, string(kind), func(e *condition.Entry) bool { return e.Notice == kind && !pages(e) })
	}
}

func writeCodes(page *strings.Builder, label string, belongs func(*condition.Entry) bool) {
	var links []string
	for _, e := range condition.Catalogue() {
		if belongs(e) {
			links = append(links, fmt.Sprintf("[%s](#%[1]s)", e.Code))
		}
	}
	if len(links) > 0 {
		fmt.Fprintf(page, "| `%s` | %s |\n", label, strings.Join(links, ", "))
	}
}

func writeEntry(page *strings.Builder, e *condition.Entry) {
	says := e.Says
	if e.Kind == condition.Hold {
		says = "The update to {to} is held: " + says + "."
	}
	fmt.Fprintf(page, "\n### `%s`\n\n", e.Code)
	if gloss := glosses[e]; gloss != "" {
		fmt.Fprintf(page, "%s\n\n", gloss)
	}
	fmt.Fprintf(page, "> %s\n\n", readable(says+" "+e.Detail))
	if e.Then != "" {
		fmt.Fprintf(page, "- **What follows:** %s\n", readable(e.Then))
	}
	if e.Run != "" {
		fmt.Fprintf(page, "- **Run:** `%s`\n", strings.Join(commands(e.Run), "`, or `"))
	}
	fmt.Fprintf(page, "- **Shown as:** %s\n", shownAs(e))
}

func shownAs(e *condition.Entry) string {
	var forms []string
	if e.Severity != "" {
		forms = append(forms, fmt.Sprintf("the state `%s`", e.Severity))
	}
	if pages(e) {
		forms = append(forms, fmt.Sprintf("the notice `%s`, which goes to the topic", e.Notice))
	} else if e.Notice != "" {
		forms = append(forms, fmt.Sprintf("the notice `%s`", e.Notice))
	}
	shown := cmp.Or(strings.Join(forms, ", and "), "a line of `status`, with no notice")
	if e.After > 0 {
		return fmt.Sprintf("%s, once it has lasted %s.", shown, phrase.Span(e.After))
	}
	return shown + "."
}

var (
	mark        = regexp.MustCompile(`\{\?\w+\}`)
	placeholder = regexp.MustCompile(`\{\w+\}`)
	capital     = regexp.MustCompile(`[A-Z]`)
	optional    = regexp.MustCompile(`\[( *)([^\]]*?)( *)\]`)
)

// plainNames are for the arguments whose own names would read as words of the sentence.
var plainNames = map[string]string{
	"to": "TARGET", "from": "PREVIOUS", "back": "PREVIOUS", "is": "CURRENT", "was": "EARLIER", "want": "WANTED", "why": "REASON",
	"rollback": "RELEASE", "resume": "LEVEL", "pausedAt": "LEVEL", "setAt": "LEVEL", "unsetAt": "LEVEL",
	"at": "TIME", "since": "TIME", "until": "TIME", "what": "BUILD", "every": "INTERVAL", "took": "DURATION", "although": "REASON",
}

// readable shows a template's arguments as capitals, and its optional parts in brackets with the spaces outside them.
func readable(template string) string {
	text := placeholder.ReplaceAllStringFunc(mark.ReplaceAllString(template, ""), func(match string) string {
		name := strings.Trim(match, "{}")
		return cmp.Or(plainNames[name], strings.ToUpper(capital.ReplaceAllString(name, "_$0")))
	})
	text = optional.ReplaceAllString(text, "$1[$2]$3")
	text = strings.ReplaceAll(strings.ReplaceAll(text, "[.]", "."), "][", "] [")
	return strings.Join(strings.Fields(text), " ")
}

// commands takes apart a template that has nothing but optional parts, since each of those is a whole command.
func commands(template string) []string {
	if optional.ReplaceAllString(template, "") != "" {
		return []string{readable(template)}
	}
	var each []string
	for _, part := range optional.FindAllStringSubmatch(template, -1) {
		each = append(each, readable(part[2]))
	}
	return each
}

func TestATemplateIsShownAsAPersonWouldWriteIt(t *testing.T) {
	for template, want := range map[string]string{
		"nodetend retry {group}[ --keep-nodes{?keptOver}]": "nodetend retry GROUP [--keep-nodes]",
		"[nodetend plan {group}{?stuck}][nodetend doctor]": "nodetend plan GROUP|nodetend doctor",
		"To {to}, [with {lostZones}][with none{?x}][.]":    "To TARGET, [with LOST_ZONES] [with none].",
	} {
		if got := strings.Join(commands(template), "|"); got != want {
			t.Errorf("%s is shown as %q; want %q", template, got, want)
		}
	}
}
