// Package review finds what raters disagree on, shows it to a reviewer, and records what they decide.
package review
