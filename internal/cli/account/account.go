// Package account is the command line's way into one AWS account and Region: it finds
// the stack, and reads groups and decides about them as the functions do.
package account

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/smithy-go/logging"

	"github.com/nodetend/nodetend/internal/cloud/clock"
	"github.com/nodetend/nodetend/internal/cloud/drainer"
	"github.com/nodetend/nodetend/internal/cloud/paramwrite"
	"github.com/nodetend/nodetend/internal/cloud/stack"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// DefaultRoot is the template's own default.
const DefaultRoot = "/nodetend"

// DefaultStack is the name that samconfig.toml gives the stack.
const DefaultStack = "nodetend"

const metadataTimeout = time.Second

// Options say which account and stack are meant.
type Options struct {
	Profile, Region, Endpoint string
	Stack                     string
	// Root, if set, stands in for the stack, which is then not looked for.
	Root string
	// Hub, if set, is the ARN of a hub to read. No stack is then looked for.
	Hub string
	// Sleep, if set, replaces the waiting on the endpoint's clock.
	Sleep func(context.Context, time.Duration) error
	// Tell, if set, gets the reason for a long wait.
	Tell func(sentence string)
}

// Account holds the clients for one command.
type Account struct {
	*observe.Reader
	AWS aws.Config
	// Stack is nil if there is none, or if Options.Root stands in for it.
	Stack   *stack.Stack
	Stacks  *stack.Client
	Writer  *paramwrite.Client
	Drainer *drainer.Client // nil without a stack
	Sleep   func(context.Context, time.Duration) error

	options  Options
	pointers map[release.Channel]release.Release
	hurried  bool
	waking   sync.Once
}

// The template's Root has the same limits, which are Parameter Store's.
var (
	rootPattern  = regexp.MustCompile(`^(/[A-Za-z0-9_.-]+)+$`)
	unusableRoot = regexp.MustCompile(`^/(?i:aws|ssm)|^(/[^/]+){13}`)
)

// Open signs in and looks for the stack. It is no error if there is none.
func Open(ctx context.Context, o Options) (*Account, error) {
	if o.Root != "" && !rootPattern.MatchString(o.Root) {
		return nil, fmt.Errorf("--root is %s: expected a path such as %s, with no slash at the end", phrase.Quote(o.Root), DefaultRoot)
	}
	if unusableRoot.MatchString(o.Root) {
		return nil, fmt.Errorf("--root is %s: expected up to 12 levels, with no /aws or /ssm at the start", phrase.Quote(o.Root))
	}
	cfg, err := signIn(ctx, o)
	if err != nil {
		return nil, err
	}
	theirs := clock.New(cfg.HTTPClient)
	cfg.HTTPClient = theirs
	a := &Account{AWS: cfg, Stacks: stack.New(cfg), Sleep: o.Sleep, options: o, pointers: map[release.Channel]release.Release{}}
	if a.Sleep == nil {
		a.Sleep = theirs.Sleep
	}
	a.Writer = paramwrite.New(cfg, a.Sleep)

	// With no stack to ask, no setting is turned down for want of a right.
	found := stack.Stack{Root: o.Root, Hub: o.Hub, Rights: group.Rights{LaunchTemplates: true, SelfManaged: true, Replace: true}}
	if o.Root == "" && o.Hub == "" {
		if a.Stack, err = a.Stacks.Describe(ctx, o.Stack); err != nil {
			return nil, err
		}
		found.Root = DefaultRoot
	}
	if a.Stack != nil {
		found = *a.Stack
		if found.Root == "" || found.Table == "" {
			return nil, NotFound("the stack %s is %s and has no nodetend outputs; deploy it, or name another with --stack", found.Name, found.Status)
		}
	}
	if found.DrainFunction != "" {
		a.Drainer = drainer.New(cfg, found.DrainFunction, a.awaitWaking)
		a.Drainer.Waking = a.tellOfWaking
	}
	if found.DrainFunction != "" && found.DrainPrefix != "" {
		a.Drainer.Via, a.Drainer.Prefix = a.drainVia, found.DrainPrefix
	}
	a.Reader = observe.NewReader(cfg, found.Root, found.Table, theirs.Now)
	a.Rights = found.Rights
	return a, a.Join(cfg, found.Site, found.Hub)
}

// Hurry makes the Drainer's calls fail at once if the function is waking.
func (a *Account) Hurry() { a.hurried = true }

func (a *Account) awaitWaking(ctx context.Context, pause time.Duration) error {
	if a.hurried {
		return errors.New("the drain function is waking, which takes a few minutes")
	}
	return a.Sleep(ctx, pause)
}

// drainVia reads only the defaults, since no group can have the setting itself.
func (a *Account) drainVia(ctx context.Context, ref group.Ref) (string, error) {
	view := a.NewView()
	record, err := view.Record(ctx, ref)
	if err != nil {
		return "", err
	}
	defaults, err := view.Settings(ctx, group.ClusterScope(ref.Cluster))
	return plan.Snapshot{Settings: defaults, State: record.State}.DrainVia(), err
}

func (a *Account) tellOfWaking() {
	if a.options.Tell == nil || a.hurried {
		return
	}
	a.waking.Do(func() {
		a.options.Tell("The drain function is waking. In a VPC, Lambda suspends it after 14 idle days. Waiting up to " +
			phrase.Span(drainer.WakeWithin) + ".")
	})
}

func signIn(ctx context.Context, o Options) (aws.Config, error) {
	options := []func(*config.LoadOptions) error{
		config.WithSharedConfigProfile(o.Profile),
		config.WithRegion(o.Region),
		config.WithLogger(logging.Nop{}),
		config.WithHTTPClient(timeouts.Client()),
		config.WithEC2RoleCredentialOptions(func(o *ec2rolecreds.Options) { o.Client = imds.New(quickIMDS()) }),
	}
	if o.Endpoint != "" {
		if u, err := url.Parse(o.Endpoint); err != nil || u.Host == "" || !slices.Contains([]string{"http", "https"}, u.Scheme) {
			return aws.Config{}, fmt.Errorf("--endpoint-url is %s: expected a URL such as http://127.0.0.1:4566", phrase.Quote(o.Endpoint))
		}
		options = append(options, config.WithBaseEndpoint(o.Endpoint))
	}
	cfg, err := config.LoadDefaultConfig(ctx, options...)
	if missing, ok := errors.AsType[config.SharedConfigProfileNotExistError](err); ok {
		return cfg, refused("there is no AWS profile %s; see aws configure list-profiles", phrase.Quote(missing.Profile))
	} else if err != nil {
		return cfg, refused("cannot load the AWS configuration: %v", err)
	}
	if _, err := cfg.Credentials.Retrieve(ctx); err != nil {
		// The instance's role is the SDK's last resort, so its failure only means that there was nothing else.
		if aws.IsCredentialsProvider(cfg.Credentials, (*ec2rolecreds.Provider)(nil)) {
			return cfg, refused("no AWS credentials; give --profile, set AWS_PROFILE or AWS_ACCESS_KEY_ID, or run aws configure")
		}
		return cfg, refused("the AWS credentials cannot be used; sign in again: %s", phrase.Clause(err.Error()))
	}
	// The loaded client is ours with any AWS_CA_BUNDLE added.
	if loaded, ok := cfg.HTTPClient.(*awshttp.BuildableClient); ok {
		cfg.HTTPClient = newHTTPClient(loaded)
	}
	if cfg.Region == "" {
		return cfg, errors.New("no AWS Region; give --region, or set AWS_REGION")
	}
	return cfg, nil
}

// quickIMDS keeps a machine that is not on EC2 from waiting long to find that out.
func quickIMDS() imds.Options {
	return imds.Options{Retryer: aws.NopRetryer{}, HTTPClient: awshttp.NewBuildableClient().WithTimeout(metadataTimeout)}
}

// StackName is the name of the stack that was looked for.
func (a *Account) StackName() string { return a.options.Stack }

// NeedRoot is the error of a command that must know where the settings are.
func (a *Account) NeedRoot() error {
	if a.options.Root != "" {
		return nil
	}
	return a.NeedStack()
}

// NeedStack is the error of a command that can't do without the stack's table.
func (a *Account) NeedStack() error {
	switch {
	case a.Stack != nil:
		return nil
	case a.options.Root != "":
		return errors.New("this needs the stack, so it does not work with --root")
	}
	return NotFound("there is no stack %s in %s; deploy it, or check --stack and --region", a.options.Stack, a.AWS.Region)
}
