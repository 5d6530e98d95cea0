package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docker/go-units"
	"github.com/spf13/pflag"

	"github.com/verify/verify/pkg/config"
)

// durationFlag is written like a duration in the config.
type durationFlag time.Duration

func (d *durationFlag) Set(text string) error {
	return (*config.Duration)(d).UnmarshalJSON([]byte(strconv.Quote(text)))
}

func (d *durationFlag) String() string {
	if *d == 0 {
		return "0" // which help takes for no default
	}
	return time.Duration(*d).String()
}

func (*durationFlag) Type() string { return "duration" }

type sizeFlag int64

func (s *sizeFlag) Set(text string) error {
	size, err := units.RAMInBytes(strings.TrimSuffix(text, "i"))
	*s = sizeFlag(size)
	if err != nil || size <= 0 {
		return errors.New("give a size such as 500Mi or 2Gi")
	}
	return nil
}

func (s *sizeFlag) String() string { return units.BytesSize(float64(*s)) }

func (*sizeFlag) Type() string { return "size" }

type countFlag struct {
	value *int
	least int
}

func count(value *int, least int) pflag.Value { return countFlag{value, least} }

func (c countFlag) Set(text string) (err error) {
	if *c.value, err = strconv.Atoi(text); err != nil || *c.value < c.least {
		return fmt.Errorf("give a whole number from %d", c.least)
	}
	return nil
}

func (c countFlag) String() string { return strconv.Itoa(*c.value) }

func (countFlag) Type() string { return "number" }

type choiceFlag[T ~string] struct {
	value   *T
	choices []T
}

func choice[T ~string](value *T, choices ...T) pflag.Value { return choiceFlag[T]{value, choices} }

func (c choiceFlag[T]) Set(text string) error {
	if !slices.Contains(c.choices, T(text)) {
		return fmt.Errorf("choose %s", c.Type())
	}
	*c.value = T(text)
	return nil
}

func (c choiceFlag[T]) String() string { return string(*c.value) }

func (c choiceFlag[T]) Type() string {
	words := make([]string, len(c.choices))
	for i, choice := range c.choices {
		words[i] = string(choice)
	}
	return strings.Join(words, "|")
}
