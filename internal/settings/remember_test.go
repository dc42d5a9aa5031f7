package settings

import (
	"strings"
	"testing"
)

func TestATextIsReadOnceUntilTooMuchIsRemembered(t *testing.T) {
	reads := 0
	parse := rememberedList(func(text string) ([]string, bool) {
		reads++
		return []string{text}, true
	})
	first, _ := parse("a")
	first[0] = "changed by a caller"
	if again, ok := parse("a"); !ok || again[0] != "a" || reads != 1 {
		t.Errorf("got %v after %d reads; want a after one", again, reads)
	}
	parse(strings.Repeat("b", mostRemembered))
	parse("c")
	parse("a")
	if reads != 4 {
		t.Errorf("got %d reads; want 4, since a is forgotten", reads)
	}
}
