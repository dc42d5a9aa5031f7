package escape

import (
	"strings"

	"charm.land/lipgloss/v2"
)

// Wrap breaks text at spaces only. Library wrappers also break at hyphens, which
// would split releases and parameter names that people want to copy.
func Wrap(text string, width int) []string {
	words := strings.Split(text, " ")
	lines := []string{words[0]}
	for _, word := range words[1:] {
		if last := &lines[len(lines)-1]; lipgloss.Width(*last)+1+lipgloss.Width(word) <= width {
			*last += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
