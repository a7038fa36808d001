Feature: Comments
  Scenario: The comment form
    Given I am viewing the post at "/winter-jobs/"
    When I scroll down to "Leave a Reply"
    Then I should see a "Comment" text area
    And I should see "Name" and "Email" fields
    And the "Post Comment" button should be visible
