Feature: Quick draft
  Scenario: Saving a draft from the dashboard
    Given I'm on the page /wp-login.php
    And I enter my username "admin" and my password "${PASSWORD}"
    And I press "Log In"
    When I type "Idea ${RUN}" into the Title field of the Quick Draft widget
    And I hit the "Save Draft" button
    Then "Idea ${RUN}" should be listed under "Your Recent Drafts"
