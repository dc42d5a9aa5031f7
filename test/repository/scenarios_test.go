package repository_test

import (
	"bytes"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/simtest"
)

// optionalParts tell apart two forms of one code's notice, which only the text shows.
var optionalParts = []string{"drained first", "during", "work under way"}

var (
	placeholder = regexp.MustCompile(`\{[^}]*\}`)
	// A bar stands for an argument, so that no run of words passes over one.
	word = regexp.MustCompile(`\||[\w'/=-]+`)
)

// wording is the words of a row's own sentences. Its command is left out, since people and programs rely on that.
func wording(row *condition.Entry) string {
	text := strings.Join([]string{row.Says, row.Detail, row.Then}, "|")
	if row.Kind == condition.Hold {
		frame, _, _ := strings.Cut(row.With("to", "|").Message(), ":")
		text += "|" + frame
	}
	return " " + strings.Join(word.FindAllString(placeholder.ReplaceAllString(text, "|"), -1), " ") + " "
}

// quotedRow finds a row that an item may pick out, and that has three neighbouring words of a text, or all of a shorter one.
func quotedRow(item scenario.NoticeText, text string) condition.Code {
	words := word.FindAllString(text, -1)
	for _, row := range condition.Catalogue() {
		ofType := item.Code == "" && string(row.Notice) == string(item.Type)
		if !ofType && string(row.Code) != string(item.Code) {
			continue
		}
		own := wording(row)
		for i := range max(len(words)-2, 1) {
			if strings.Contains(own, " "+strings.Join(words[i:min(i+3, len(words))], " ")+" ") {
				return row.Code
			}
		}
	}
	return ""
}

func checkWording(t *testing.T, file string, e scenario.Expect) {
	t.Helper()
	for _, item := range e.NoticeText {
		for _, text := range item.Contains {
			if code := quotedRow(item, text); code != "" && !slices.Contains(optionalParts, text) {
				t.Errorf("%s expects %q, which is the wording of %s; use the key code, and contains for data", file, text, code)
			}
		}
	}
	for _, choice := range e.AnyOf {
		checkWording(t, file, choice)
	}
}

func TestNoScenarioQuotesTheCatalogue(t *testing.T) {
	t.Parallel()
	lapsed := condition.EditLapsed
	quoted := quotedRow(scenario.NoticeText{Type: scenario.NoticeType(lapsed.Notice)}, placeholder.ReplaceAllString(lapsed.Says, "3"))
	simtest.Equal(t, "whether a row's own sentence is caught", quoted != "", true)

	files, err := fs.Glob(checkout, "examples/scenarios/*/*.yaml")
	simtest.Must(t, err)
	simtest.Equal(t, "whether any scenario was found", len(files) > 0, true)
	for _, file := range append(files, "examples/scenarios/demo.yaml") {
		text, err := fs.ReadFile(checkout, file)
		simtest.Must(t, err)
		s, err := scenario.Read(bytes.NewReader(text))
		simtest.Must(t, err)
		for _, e := range s.Expect.All() {
			checkWording(t, file, e)
		}
	}
}
