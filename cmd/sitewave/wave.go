package main

import "github.com/spf13/cobra"

func (a *app) waveCommand() *cobra.Command {
	return &cobra.Command{Use: "wave", Hidden: true}
}
