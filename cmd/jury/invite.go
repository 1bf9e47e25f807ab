package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/sshd"
	"github.com/jury/jury/internal/study"
)

func init() { register(groupTeam, inviteCommand) }

func inviteCommand() *cobra.Command {
	var keyFile string
	var lead bool
	cmd := &cobra.Command{
		Use:   "invite NAME",
		Short: "Let a rater sign in over SSH, and print what to send them",
		Long: `Prints the ssh command to send to a rater, with the server's fingerprint. With --key, that key signs them in;
without it, jury makes a password, shows it this once and keeps only its hash. It works at once on a running server.
Inviting someone again replaces their key or password, and keeps their labels.`,
		Example: `  jury invite ana
  jury invite ben --key ben.pub
  jury invite cho --lead`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := openStudy(cmd, ".")
			if err != nil {
				return err
			}
			var keys [][]byte
			if cmd.Flags().Changed("key") {
				if keys, err = readKeys(cmd, keyFile); err != nil {
					return err
				}
			}
			letter, err := sshd.Invite(s, args[0], keys, lead)
			if err != nil {
				return err
			}
			writeLetter(cmd.OutOrStdout(), letter)
			printLines(cmd, inviteNotes(s, args[0], letter))
			return nil
		},
	}
	cmd.Flags().StringVar(&keyFile, "key", "", "sign in with the public keys in `FILE` (- for standard input)")
	cmd.Flags().BoolVar(&lead, "lead", false, "also let them see models and verdicts, and run rounds")
	return cmd
}

func readKeys(cmd *cobra.Command, path string) ([][]byte, error) {
	if path == "-" {
		return sshd.ReadPublicKeys("standard input", cmd.InOrStdin())
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, problem.New("%w", errors.Unwrap(err)).At(path, 0).Fix("--key takes a file with the rater's public key; leave it out for a password")
	}
	defer file.Close()
	return sshd.ReadPublicKeys(path, file)
}

func writeLetter(w io.Writer, letter sshd.Letter) {
	fmt.Fprintf(w, "To start labeling, run this in a terminal (on Windows, in PowerShell):\n\n  %s\n\n", letter.Command)
	fmt.Fprintf(w, "The first time, ssh asks whether to trust the server. Type yes if it shows\n\n  %s\n", letter.Fingerprint)
	if letter.Password != "" {
		fmt.Fprintf(w, "\nThen paste your password and press Enter. Nothing appears as you do.\n\n  Password: %s\n", letter.Password)
	}
}

func inviteNotes(s *study.Study, name string, letter sshd.Letter) []string {
	notes := []string{"", fmt.Sprintf("Send the above to %s.", name)}
	if letter.Password != "" {
		notes[1] += " The password is not shown again."
	}
	if letter.Replaces {
		notes = append(notes, "Their earlier key or password no longer works, and its sessions have ended.")
	}
	if _, running, _ := s.LastServer(); !running {
		notes = append(notes, "No server is running yet. Start one with: jury serve")
	}
	switch address := letter.Address; {
	case address.Stated:
	case address.Local():
		notes = append(notes, "That address works only on this computer. For others, set public_address in "+study.SettingsFile+".")
	default:
		notes = append(notes, fmt.Sprintf("If raters do not know this computer as %s, set public_address in %s.", address.Host, study.SettingsFile))
	}
	return notes
}
