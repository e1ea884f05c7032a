package main

import "github.com/spf13/cobra"

func (a *app) rescoreCommand() *cobra.Command {
	return &cobra.Command{Use: "rescore", Hidden: true}
}
