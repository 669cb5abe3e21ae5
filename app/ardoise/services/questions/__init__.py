"""Drawn questions: exercises, quizzes and worksheets."""
