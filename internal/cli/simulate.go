package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/timeline"
	"github.com/nodetend/nodetend/internal/sim/world"
)

type simulateFlags struct {
	demo, without        bool
	verbose, allProfiles bool
	seed                 uint64
	serve, eks           string
	speed                float64
}

func (a *app) simulateCommand() *cobra.Command {
	var flags simulateFlags
	cmd := &cobra.Command{
		Use:   "simulate FILE | --demo",
		Short: "Rehearse a scenario against simulated AWS",
		Long: `Run nodetend's real template, state machine and handlers against simulated AWS,
in virtual time. No account is touched. FILE is a scenario, or - for standard input.

The exit status is 0 if every expectation and invariant held, 1 if one did not,
and 2 if the scenario cannot be read.

With --serve the world keeps running behind one endpoint, for the AWS CLI,
Terraform and nodetend's other commands. In a scenario with sites, the access
key id chooses the site of that name, and any other key the first.`,
		Example: `  nodetend simulate --demo
  nodetend simulate --demo --eks slow --verbose
  nodetend simulate examples/scenarios/updates/large-group.yaml --json
  nodetend simulate --demo --serve 127.0.0.1:4566`,
		RunE: func(cmd *cobra.Command, args []string) error {
			name, file, err := flags.open(args, a.stdin)
			if err != nil {
				return err
			}
			defer func() { _ = file.Close() }()
			s, err := scenario.Read(file)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			if cmd.Flags().Changed("seed") {
				s.Seed = flags.seed
			}
			if cmd.Flags().Changed("eks") {
				var profile scenario.Profile
				if err := profile.UnmarshalText([]byte(flags.eks)); err != nil {
					return fmt.Errorf("--eks is %q: expected %w", flags.eks, err)
				}
				s.UseProfile(profile)
			}
			if cmd.Flags().Changed("serve") {
				return a.serve(cmd.Context(), flags, s)
			}
			if cmd.Flags().Changed("speed") {
				return errors.New("--speed needs --serve")
			}
			if flags.demo && !cmd.Flags().Changed("all-profiles") {
				flags.allProfiles = true
			}
			if err := a.simulate(flags, s); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&flags.demo, "demo", false, "run the built-in scenario")
	cmd.Flags().BoolVar(&flags.without, "without", false, "run with the stack not installed")
	cmd.Flags().BoolVarP(&flags.verbose, "verbose", "v", false, "also show waits, routine steps, reasons and more charts")
	cmd.Flags().BoolVar(&flags.allProfiles, "all-profiles", false, "also time each update in EKS's other profiles (default: only with --demo)")
	cmd.Flags().Uint64Var(&flags.seed, "seed", 0, "pick the random choices (default: the scenario's seed, or 1)")
	cmd.Flags().StringVar(&flags.eks, "eks", "", "how EKS behaves: the `profile` documented, observed or slow (default: the scenario's)")
	cmd.Flags().StringVar(&flags.serve, "serve", "", "keep the world running at this loopback `address`; port 0 picks one")
	cmd.Flags().Float64Var(&flags.speed, "speed", 60, "with --serve, simulated seconds per real second")
	return cmd
}

// open returns the scenario that the arguments name, and what to call it in an error.
func (f simulateFlags) open(args []string, stdin io.Reader) (string, io.ReadCloser, error) {
	switch {
	case f.demo && len(args) == 0:
		return "the demo", io.NopCloser(bytes.NewReader(nodetend.Demo)), nil
	case f.demo || len(args) != 1:
		return "", nil, errors.New("expected one scenario file, or --demo; see nodetend simulate --help")
	case args[0] == "-":
		return "standard input", io.NopCloser(stdin), nil
	default:
		file, err := os.Open(args[0])
		return args[0], file, err
	}
}

func (a *app) simulate(f simulateFlags, s *scenario.Scenario) error {
	result, err := world.Run(s, world.Options{Without: f.without})
	if err != nil {
		return err
	}
	if a.json {
		a.out.JSON(result)
	} else {
		err = a.printTimeline(f, s, result)
	}
	if err == nil && !result.OK {
		return errFailed
	}
	return err
}

func (a *app) printTimeline(f simulateFlags, s *scenario.Scenario, result *report.Report) error {
	runs, err := besidePlainEKS(f, s, result)
	if err != nil {
		return err
	}
	if f.allProfiles && result.HasUpdates() {
		if err := addProfiles(f, s, runs); err != nil {
			return err
		}
	}
	render := timeline.Brief
	// The cause of a failure is often in a wait.
	if f.verbose || !result.OK {
		render = timeline.Render
	}
	a.out.Styled(render(s, a.out.Width, runs...))
	return nil
}

// besidePlainEKS adds, to a run with updates, one in which a person makes nodetend's EKS calls.
func besidePlainEKS(f simulateFlags, s *scenario.Scenario, result *report.Report) ([]timeline.Run, error) {
	tended, plain := timeline.Run{Label: "with nodetend", Report: result}, timeline.Run{Label: "with plain EKS", Report: result}
	if f.without {
		return []timeline.Run{plain}, nil
	}
	if !result.HasUpdates() {
		return []timeline.Run{tended}, nil
	}
	var err error
	calls := world.InPlace(result)
	if plain.Report, err = byHand(s, calls); err != nil {
		return nil, err
	}
	rest := slices.DeleteFunc(slices.Clone(calls), func(w report.Write) bool {
		return w.Input.MaxUnavailable+w.Input.MaxUnavailablePercentage > 0
	})
	if len(rest) < len(calls) {
		plain.OwnBatch, err = byHand(s, rest)
	}
	return []timeline.Run{tended, plain}, err
}

func byHand(s *scenario.Scenario, calls []report.Write) (*report.Report, error) {
	return world.Run(s, world.Options{Without: true, ByHand: calls})
}

// addProfiles repeats the runs in the other profiles.
func addProfiles(f simulateFlags, s *scenario.Scenario, runs []timeline.Run) error {
	for i := range runs {
		runs[i].Profiles = map[scenario.Profile]*report.Report{}
	}
	for _, profile := range scenario.Profiles {
		if profile == s.EKS.Profile {
			continue
		}
		other := *s
		other.UseProfile(profile)
		result, err := world.Run(&other, world.Options{Without: f.without})
		runs[0].Profiles[profile] = result
		if err == nil && len(runs) > 1 {
			runs[1].Profiles[profile], err = byHand(&other, world.InPlace(result))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
