package process

import (
	"context"
	"slices"
)

// UserEnv prepares the variables of one of the user's own commands. release is called once that has ended.
type UserEnv func() (env []string, release func(), err error)

type userEnvKey struct{}

// WithUserEnv gives those variables to each Command under ctx that has IsUsers set.
// They travel with the context so that they cannot get into a fingerprint or a cache key.
func WithUserEnv(ctx context.Context, prepare UserEnv) context.Context {
	return context.WithValue(ctx, userEnvKey{}, prepare)
}

// envIn puts the command's own variables last, where they win.
func (c Command) envIn(ctx context.Context) (env []string, release func(), err error) {
	prepare, _ := ctx.Value(userEnvKey{}).(UserEnv)
	if !c.IsUsers || prepare == nil {
		return c.Env, func() {}, nil
	}
	env, release, err = prepare()
	return slices.Concat(env, c.Env), release, err
}
