package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/text/yamlfile"
)

// Code is the code of a condition that sends a notice.
type Code string

// UnmarshalText reads a code in any letter case. One that no notice can have would pass unseen with a count of 0.
func (c *Code) UnmarshalText(text []byte) error {
	typed := strings.ToLower(string(text))
	rows := condition.Catalogue()
	nearest := slices.MinFunc(rows, func(a, b *condition.Entry) int {
		return cmp.Compare(editDistance(typed, string(a.Code)), editDistance(typed, string(b.Code)))
	})
	switch {
	case string(nearest.Code) != typed:
		return fmt.Errorf("a known code; the nearest is %s", nearest.Code)
	case nearest.Notice == "":
		return fmt.Errorf("the code of a notice; %s shows only in status", typed)
	}
	*c = Code(typed)
	return nil
}

// Type is that of the code's notices.
func (c Code) Type() NoticeType {
	for _, row := range condition.Catalogue() {
		if string(row.Code) == string(c) {
			return NoticeType(row.Notice)
		}
	}
	return ""
}

// editDistance is how many letters must be added, dropped or changed to turn one text into another.
func editDistance(from, to string) int {
	row := make([]int, len(to)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(from) {
		next := []int{i + 1}
		for j := range len(to) {
			changed := row[j]
			if from[i] != to[j] {
				changed++
			}
			next = append(next, min(changed, row[j+1]+1, next[j]+1))
		}
		row = next
	}
	return row[len(to)]
}

// expectedNotices refuses an item that picks out no kind of notice, or whose type and code never come together.
func (c checker) expectedNotices(path string, items []NoticeText) error {
	for i, item := range items {
		at := index(yamlfile.Join(path, "notice-text"), i)
		switch {
		case item.Type == "" && item.Code == "":
			return c.Errorf(at, `expected the key "code" or "type"`)
		case item.Type != "" && item.Code != "" && item.Type != item.Code.Type():
			return c.Errorf(yamlfile.Join(at, "type"), "found %s; expected %s, the type of %s",
				yamlfile.Quote(string(item.Type)), item.Code.Type(), item.Code)
		}
	}
	return nil
}
