Feature: Comments
  Scenario: Alice comments on an issue
    Given I am logged in as "alice" with password "${PASSWORD}"
    And I have navigated to "/alice/notes/issues/2"
    When I write "Looks good ${RUN}" in the "Leave a comment" box
    And I click on the button that says "Comment"
    And I reload
    Then my comment "Looks good ${RUN}" is on the page
