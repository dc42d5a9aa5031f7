// Package terminal lays text out for a terminal or a pipe. Whatever it is given is shown
// as text, so callers need not know whose words they print.
package terminal

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/term"

	"github.com/nodetend/nodetend/internal/text/escape"
)

const (
	pipeWidth = 100
	// narrowest is the least room that wrapped text gets, even if it then overflows.
	narrowest = 30
	gap       = "  "
)

// Tone is how a piece of text is set off.
type Tone int

// The tones.
const (
	Normal Tone = iota
	Strong
	Quiet
	Good
	Busy
	Warning
	Bad
)

var styles = map[Tone]lipgloss.Style{
	Strong:  lipgloss.NewStyle().Bold(true),
	Quiet:   lipgloss.NewStyle().Faint(true),
	Good:    lipgloss.NewStyle().Foreground(lipgloss.Green),
	Busy:    lipgloss.NewStyle().Foreground(lipgloss.Cyan),
	Warning: lipgloss.NewStyle().Foreground(lipgloss.Yellow),
	Bad:     lipgloss.NewStyle().Foreground(lipgloss.Red),
}

// Cell is text in one tone.
type Cell struct {
	tone Tone
	text string
}

// Text makes a cell.
func (t Tone) Text(text string) Cell { return Cell{t, escape.Text(text)} }

// Textf makes a cell from a format.
func (t Tone) Textf(format string, args ...any) Cell { return t.Text(fmt.Sprintf(format, args...)) }

// Row is one line of a table, before wrapping.
type Row []Cell

// Header is a table's first row.
func Header(titles ...string) Row {
	row := make(Row, len(titles))
	for i, title := range titles {
		row[i] = Quiet.Text(title)
	}
	return row
}

// Page writes to one stream, and keeps the first error in doing so.
type Page struct {
	Width    int
	Terminal bool

	raw, styled io.Writer
	pinned      bool
	err         error
}

// New returns a page with the styles that out can show: none in a pipe, or under NO_COLOR.
func New(out io.Writer) *Page {
	styled := colorprofile.NewWriter(out, os.Environ())
	if os.Getenv("NO_COLOR") != "" {
		styled.Profile = colorprofile.NoTTY
	}
	p := &Page{Width: pipeWidth, Terminal: IsTerminal(out), raw: out, styled: styled}
	if p.Terminal {
		if columns, _, err := term.GetSize(out.(*os.File).Fd()); err == nil && columns > 0 {
			p.Width = columns
		}
	}
	return p
}

// IsTerminal reports whether a reader or writer is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(file.Fd())
}

// Err is the first failure to write.
func (p *Page) Err() error { return p.err }

func (p *Page) write(out io.Writer, text string) {
	if p.err == nil {
		_, p.err = io.WriteString(out, text)
	}
}

// Styled writes text that is already laid out and safe.
func (p *Page) Styled(text string) {
	p.Unpin()
	p.write(p.styled, text)
}

// Pin shows a line on a terminal until the next thing is written.
func (p *Page) Pin(cells ...Cell) {
	var parts []string
	for _, cell := range cells {
		parts = append(parts, styles[cell.tone].Render(cell.text))
	}
	// A line that wrapped could not be erased.
	p.Styled(lipgloss.NewStyle().MaxWidth(p.Width - 1).Render(strings.Join(parts, gap)))
	p.pinned = true
}

// Unpin erases the pinned line, if there is one.
func (p *Page) Unpin() {
	if p.pinned {
		p.write(p.raw, "\r\x1b[2K")
	}
	p.pinned = false
}

// Blank writes an empty line.
func (p *Page) Blank() { p.Styled("\n") }

// Say writes a paragraph.
func (p *Page) Say(tone Tone, format string, args ...any) { p.Table(Row{tone.Textf(format, args...)}) }

// Table writes rows in columns. Each row's last cell takes the rest of the line, and wraps there.
func (p *Page) Table(rows ...Row) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], lipgloss.Width(cell.text))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		lead, last := "", row[len(row)-1]
		for i, cell := range row[:len(row)-1] {
			lead += styles[cell.tone].Render(cell.text) + strings.Repeat(" ", widths[i]-lipgloss.Width(cell.text)) + gap
		}
		indent := lipgloss.Width(lead)
		for _, line := range escape.Wrap(last.text, max(p.Width-indent, narrowest)) {
			out.WriteString(strings.TrimRight(lead+styles[last.tone].Render(line), " ") + "\n")
			lead = strings.Repeat(" ", indent)
		}
	}
	p.Styled(out.String())
}

// JSON writes an indented document.
func (p *Page) JSON(value any) { p.document(json.MarshalIndent(value, "", gap)) }

// JSONLine writes a document on one line, as part of a stream.
func (p *Page) JSONLine(value any) { p.document(json.Marshal(value)) }

func (p *Page) document(data []byte, err error) {
	if p.err == nil {
		p.err = err
	}
	p.write(p.raw, escape.JSON(string(data))+"\n")
}

// Bar draws done out of total.
func Bar(done, total int) string {
	const length = 24
	filled := length * min(max(done, 0), total) / max(total, 1)
	return strings.Repeat("█", filled) + strings.Repeat("░", length-filled)
}
