package config

import "encoding/json"

// Some fields were released as Opaque before their content was read, and the type of a released field cannot change. Such a
// field is followed by a blank one that tells the loader how to check it, and a method gives its content:
//
//	Jib Opaque    `json:"jib" doc:"..."`
//	_   *JibBuild `shapeOf:"jib"`
//
//	func (a Artifact) JibSettings() *JibBuild { return settingsOf[JibBuild](a.Jib) }

// settingsOf decodes a field that the loader has checked against T. It is nil if the key was not written.
func settingsOf[T any](raw Opaque) *T {
	if raw == nil {
		return nil
	}
	var settings T
	_ = json.Unmarshal(*raw, &settings) // the loader has reported and dropped whatever does not fit
	return &settings
}
