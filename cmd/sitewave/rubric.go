package main

import "github.com/spf13/cobra"

func (a *app) rubricCommand() *cobra.Command {
	return &cobra.Command{Use: "rubric", Hidden: true}
}
