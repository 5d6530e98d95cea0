package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/verify/verify/pkg/config"
)

// durationFlag is written like a duration in the config.
type durationFlag time.Duration

func (d *durationFlag) Set(text string) error {
	return (*config.Duration)(d).UnmarshalJSON([]byte(strconv.Quote(text)))
}

func (d *durationFlag) String() string { return time.Duration(*d).String() }

func (*durationFlag) Type() string { return "duration" }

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
