package scenario

import (
	"io"
	"reflect"

	"github.com/nodetend/nodetend/internal/text/yamlfile"
)

// Read reads and checks a scenario file. A fault in its content is an *Error.
func Read(r io.Reader) (*Scenario, error) {
	root, err := yamlfile.Read(r, yamlfile.Kind{MiB: MaxFileSize >> 20, Start: `the key "groups"`, Holds: "scenario"})
	if err != nil {
		return nil, err
	}
	var s Scenario
	d := decoder{lines: map[string]int{}}
	if err := d.decode(root, reflect.ValueOf(&s).Elem(), "", ""); err != nil {
		return nil, err
	}
	s.lines = d.lines
	// The keys were read over the default profile, wherever the file names its own.
	s.EKS = s.rebased(Documented, s.EKS.Profile)
	if err := s.check(); err != nil {
		return nil, err
	}
	return &s, nil
}
